# SPDX-License-Identifier: MIT
"""A short, seeded run of the fuzzer for the reader of apitrace files."""

import struct

from support.fuzzing import fuzz


def text(word):
    return bytes([len(word)]) + word.encode()


def call(number, name, *values):
    """Each function is new, so its id is the call's number."""
    arguments = b"".join(bytes([1, index]) + value for index, value in enumerate(values))
    return (bytes([0, 0, number]) + text(name) + bytes([len(values)]) + text("a") * len(values)
            + arguments + bytes([0, 1, number, 2, 4, 9, 0]))


ARRAY = bytes([11, 2, 4, 1, 4, 2])
ENUM = bytes([9, 0, 1]) + text("GL_ONE") + bytes([4, 1, 4, 1])
BITMASK = bytes([10, 0, 1]) + text("BIT") + bytes([1, 1])
STRUCT = bytes([12, 0]) + text("s") + bytes([1]) + text("m") + bytes([7]) + text("word")
CALLS = (call(0, "glGenTextures", ARRAY) + call(1, "glCreateProgram")
         + call(2, "glDrawArrays", ENUM, BITMASK, STRUCT) + call(3, "eglSwapBuffers"))
NEWEST = bytes([6, 6]) + text("process.name") + text("a") + bytes([0]) + CALLS
LITERAL = bytes([len(NEWEST) & 0x7f | 0x80, len(NEWEST) >> 7, 0xf0, len(NEWEST) - 1]) + NEWEST
SEEDS = {
    "newest": NEWEST,
    "older": bytes([5]) + CALLS,
    "chunk": struct.pack("<I", len(LITERAL)) + LITERAL,
    "cut": NEWEST[:-9],
}


def test_trace_reader(tmp_path):
    fuzz("fuzz_trace", SEEDS, tmp_path, runs=3000)
