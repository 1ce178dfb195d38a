# SPDX-License-Identifier: MIT
"""A headless GL program for Debian's Mesa: gl_program.py [SET...]

It draws and dispatches once, measures a draw under each metric set through
INTEL_performance_query if Mesa offers that set, and prints JSON.
"""

import ctypes
import json
import struct
import sys
from ctypes import byref, c_uint, c_uint64, c_void_p

WIDTH, HEIGHT = 320, 200
VERTICES, GROUPS, GROUP_SIZE = 6, 5, 20
SHADERS = {
    0x8B31: "void main() { gl_Position = vec4(gl_VertexID & 1, gl_VertexID / 2, 0, 1); }",
    0x8B30: """uniform sampler2D image; out vec4 color;
               void main() { color = texture(image, gl_FragCoord.xy); }""",
    0x91B9: f"""layout(local_size_x = {GROUP_SIZE}) in; buffer Data {{ uint data[]; }};
                void main() {{ data[gl_GlobalInvocationID.x] = 1u; }}""",
}
VALUE_LAYOUTS = {0x94F8: "I", 0x94F9: "Q", 0x94FA: "f", 0x94FB: "d", 0x94FC: "I"}
VERTICES_SUBMITTED, FRAGMENT_INVOCATIONS, COMPUTE_INVOCATIONS = 0x82EE, 0x82F4, 0x82F5

egl = ctypes.CDLL("libEGL.so.1")
for function in (egl.eglGetProcAddress, egl.eglGetPlatformDisplay, egl.eglCreateContext):
    function.restype = c_void_p


def gl(name, *arguments, returns=c_uint):
    return ctypes.CFUNCTYPE(returns)(egl.eglGetProcAddress(b"gl" + name.encode()))(*arguments)


def created(name, *arguments):
    result = c_uint()
    gl(name, *arguments, byref(result))
    return result.value


def make_context():
    display = c_void_p(egl.eglGetPlatformDisplay(0x31DD, None, None))
    assert egl.eglInitialize(display, None, None) and egl.eglBindAPI(0x30A2)
    version = (ctypes.c_int * 5)(0x3098, 4, 0x30FB, 5, 0x3038)
    context = c_void_p(egl.eglCreateContext(display, None, None, version))
    assert egl.eglMakeCurrent(display, None, None, context)

    target = created("CreateRenderbuffers", 1)
    gl("NamedRenderbufferStorage", target, 0x8058, WIDTH, HEIGHT)
    gl("BindFramebuffer", 0x8D40, created("CreateFramebuffers", 1))
    gl("FramebufferRenderbuffer", 0x8D40, 0x8CE0, 0x8D41, target)
    gl("Viewport", 0, 0, WIDTH, HEIGHT)
    gl("BindVertexArray", created("CreateVertexArrays", 1))


def link(*stages):
    program = gl("CreateProgram")
    for stage in stages:
        shader = gl("CreateShader", stage)
        source = ctypes.c_char_p(f"#version 450\n{SHADERS[stage]}".encode())
        gl("ShaderSource", shader, 1, byref(source), None)
        gl("CompileShader", shader)
        gl("AttachShader", program, shader)
    gl("LinkProgram", program)
    return program


def counted(target, *call):
    query = created("GenQueries", 1)
    gl("BeginQuery", target, query)
    gl(*call)
    gl("EndQuery", target)
    return created("GetQueryObjectuiv", query, 0x8866)


def set_ids():
    ids, query = {}, created("GetFirstPerfQueryIdINTEL")
    while query:
        name = ctypes.create_string_buffer(256)
        gl("GetPerfQueryInfoINTEL", query, 256, name, None, None, None, None)
        ids[name.value.decode()] = query
        query = created("GetNextPerfQueryIdINTEL", query)
    return ids


def measure(query):
    """Return the name and value of each counter, for one draw."""
    size, count, written = c_uint(), c_uint(), c_uint()
    gl("GetPerfQueryInfoINTEL", query, 0, None, byref(size), byref(count), None, None)
    handle = created("CreatePerfQueryINTEL", query)
    gl("BeginPerfQueryINTEL", handle)
    gl("DrawArrays", 4, 0, VERTICES)
    gl("EndPerfQueryINTEL", handle)
    data = ctypes.create_string_buffer(size.value)
    gl("GetPerfQueryDataINTEL", handle, 0x83FB, size, data, byref(written))
    gl("DeletePerfQueryINTEL", handle)
    assert written.value == size.value

    values = []
    for counter in range(1, count.value + 1):
        name, offset, kind = ctypes.create_string_buffer(256), c_uint(), c_uint()
        gl("GetPerfCounterInfoINTEL", query, counter, 256, name, 0, None, byref(offset), None,
           None, byref(kind), byref(c_uint64()))
        (value,) = struct.unpack_from(VALUE_LAYOUTS[kind.value], data, offset.value)
        values.append((name.value.decode(), value))
    return values


def main():
    make_context()
    result = {"renderer": gl("GetString", 0x1F01, returns=ctypes.c_char_p).decode()}
    gl("Clear", 0x4000)
    gl("UseProgram", link(0x91B9))
    result["invocations"] = counted(COMPUTE_INVOCATIONS, "DispatchCompute", GROUPS, 1, 1)
    gl("UseProgram", link(0x8B31, 0x8B30))
    result["vertices"] = counted(VERTICES_SUBMITTED, "DrawArrays", 4, 0, VERTICES)
    result["fragments"] = counted(FRAGMENT_INVOCATIONS, "DrawArrays", 4, 0, VERTICES)

    ids = set_ids() if sys.argv[1:] else {}
    result["sets"] = {name: measure(ids[name]) for name in sys.argv[1:] if name in ids}
    gl("Finish")
    assert gl("GetError") == 0
    print(json.dumps(result))


if __name__ == "__main__":
    main()
