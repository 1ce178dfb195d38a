# SPDX-License-Identifier: MIT
"""A GL program that makes one call of indirect draws: indirect_draws.py VERTICES..."""

import struct
import sys

from sim.gl_program import created, gl, link, make_context

TRIANGLES, DRAW_INDIRECT_BUFFER, STATIC_DRAW = 0x4, 0x8F3F, 0x88E4
VERTEX_SHADER, FRAGMENT_SHADER = 0x8B31, 0x8B30

counts = [int(word) for word in sys.argv[1:]]
draws = b"".join(struct.pack("4I", vertices, 1, 0, 0) for vertices in counts)

make_context()
gl("UseProgram", link(VERTEX_SHADER, FRAGMENT_SHADER))
gl("BindBuffer", DRAW_INDIRECT_BUFFER, created("CreateBuffers", 1))
gl("BufferData", DRAW_INDIRECT_BUFFER, len(draws), draws, STATIC_DRAW)
gl("MultiDrawArraysIndirect", TRIANGLES, None, len(counts), 0)
gl("Finish")
assert gl("GetError") == 0
