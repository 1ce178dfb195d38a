# SPDX-License-Identifier: MIT
"""crocus-perf.h, restated for ctypes: a change in its layout or numbers fails the tests."""

import ctypes
import enum
from ctypes import (POINTER, c_bool, c_char_p, c_double, c_int, c_size_t, c_uint32, c_uint64,
                    c_void_p)


class Status(enum.IntEnum):
    OK, BUSY, HELD, DENIED, REFUSED, REPORTS_LOST, COMPUTE_UNCOUNTED, GPU_RESET = range(8)
    NO_MEMORY, TOO_LONG, PREEMPTED, NO_DESCRIPTORS, UNREADABLE, SUSPENDED = range(8, 14)
    NOT_READY, END, NO_DEVICE, INVALID = range(100, 104)
    TOO_SMALL, UNSUPPORTED, OTHER_PASS, BAD_FILE = range(104, 108)


TIMESTAMP, FREQUENCY, NOOPID, PERFCNT1, PERFCNT2, OA_HEAD, OA_TAIL = (1 << bit for bit in range(7))
FINISHED = 1


def fields(*runs):
    return [(name, kind) for names, kind in runs for name in names.split()]


class Value(ctypes.Union):
    _fields_ = [("u64", c_uint64), ("f64", c_double)]


class DeviceInfo(ctypes.Structure):
    _fields_ = fields(
        ("name platform node", c_char_p), ("drm_fd", c_int),
        ("pci_id revision generation_x10 slice_count subslice_count eu_count threads_per_eu "
         "slice_mask subslice_mask", c_uint32),
        ("timestamp_hz min_gpu_hz max_gpu_hz safe_span_ns", c_uint64),
        ("counter_count set_count", c_size_t), ("simulated", c_bool))


class Counter(ctypes.Structure):
    _fields_ = fields(
        ("index", c_size_t), ("symbol name description unit", c_char_p), ("type kind", c_int),
        ("additive needs_set needs_batch has_maximum", c_bool), ("maximum", Value))

    def decode(self, value):
        return value.f64 if self.type else value.u64


Counters = POINTER(POINTER(Counter))


class Set(ctypes.Structure):
    _fields_ = fields(("index", c_size_t), ("symbol name guid", c_char_p), ("counters", Counters),
                      ("counter_count", c_size_t))


class QueryOptions(ctypes.Structure):
    _fields_ = fields(
        ("struct_B", c_size_t), ("counters", Counters), ("counter_count", c_size_t),
        ("set", POINTER(Set)), ("extras", c_uint32), ("mdapi", c_bool),
        ("registers", POINTER(c_uint32)), ("register_count", c_size_t))


class QueryInfo(ctypes.Structure):
    _fields_ = fields(
        ("counters", Counters),
        ("counter_count begin_commands_B end_commands_B begin_relocation_count "
         "end_relocation_count memory_B memory_alignment_B mdapi_report_B", c_size_t))


class Target(ctypes.Structure):
    _fields_ = fields(
        ("struct_B", c_size_t), ("commands", c_void_p), ("commands_B", c_size_t),
        ("memory", c_void_p), ("memory_B", c_size_t), ("memory_address", c_uint64),
        ("relocations", c_void_p), ("relocation_capacity", c_size_t))


class Sample(ctypes.Structure):
    _fields_ = fields(
        ("status", c_int), ("start_ns duration_ns lost_ns", c_uint64), ("counters", Counters),
        ("values", POINTER(Value)), ("counter_count", c_size_t))


class SamplerOptions(ctypes.Structure):
    _fields_ = fields(("struct_B", c_size_t), ("names", POINTER(c_char_p)),
                      ("name_count", c_size_t), ("set", POINTER(Set)), ("period_ns", c_uint64))


class RecordingInfo(ctypes.Structure):
    _fields_ = fields(("device set", c_void_p),
                      ("size_B report_count loss_count period_ns", c_uint64),
                      ("other_guid", c_bool))


RESULTS = {
    **dict.fromkeys(["last_error", "status_name", "status_explanation", "equation"], c_char_p),
    **dict.fromkeys(["get_counter", "find_counter"], POINTER(Counter)),
    **dict.fromkeys(["get_set", "find_set", "sampler_set"], POINTER(Set)),
    **dict.fromkeys(["sample_total", "sample_per_second", "sample_per"], c_double),
    **dict.fromkeys(["close", "query_destroy", "sampler_destroy", "recorder_destroy",
                     "recorder_stop", "pause", "resume"]),
    **dict.fromkeys(["current_gpu_hz", "set_kernel_id", "nearest_counters"], c_uint64),
    "device_info": POINTER(DeviceInfo),
    "query_info": POINTER(QueryInfo),
    "recorder_info": POINTER(RecordingInfo),
    "sampler_totals": POINTER(Sample),
}


class Library:
    """Its functions without their prefix. An int is passed as 64 bits, a str as UTF-8."""

    def __init__(self, path):
        self._library = ctypes.CDLL(str(path))

    def __getattr__(self, name):
        function = self._library[f"crocus_perf_{name}"]
        function.restype = RESULTS.get(name, Status)

        def convert(value):
            if isinstance(value, int):
                return c_uint64(value)
            return value.encode() if isinstance(value, str) else value

        return lambda *arguments: function(*map(convert, arguments))

    @property
    def error(self):
        return self.last_error().decode()

    def make(self, name, *arguments):
        """Calls a function whose last argument gets a handle. Returns that, or else the status."""
        handle = c_void_p()
        status = getattr(self, name)(*arguments, ctypes.byref(handle))
        assert bool(handle) == (status == Status.OK)
        return status or handle


def array(kind, items):
    return (kind * len(items))(*items)


def sized(structure, **members):
    return structure(struct_B=ctypes.sizeof(structure), **members)
