#!/usr/bin/env python3
# SPDX-License-Identifier: MIT
"""Generates the GL layer's lists of functions and enums from Khronos's gl.xml.

Usage: gen_lists.py GL_XML WORK_CALLS TIMED_CALLS NUMBERED_CALLS ENUM_NAMES OWN_CALLS
                    UNTIMED_CALLS TIMED_NAMES STATE_CALLS

Each output is a C fragment with one line for each function or enum:

WORK_CALLS      WORK_HOOK() for the calls that give the GPU work (hooks/work.c)
TIMED_CALLS     TIMED_HOOK() for uploads, readbacks, waits and compiles (hooks/timed.c)
NUMBERED_CALLS  the names of the calls whose numbers in an apitrace file the layer reports
ENUM_NAMES      the values and names of the enums for formats, targets, filters and blending
OWN_CALLS       OWN_CALL() for the functions that the layer itself calls (struct gl_api)
UNTIMED_CALLS   UNTIMED_HOOK() for most other functions (hooks/untimed.c)
TIMED_NAMES     the names of all calls that the layer times, for crocus-perf's reports
STATE_CALLS     STATE_HOOK() for the calls that change state which the layer caches (hooks/state.c)
"""

import re
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

VENDOR = r"(?:[A-Z]{2,5})?"
NAMED_ENUM_GROUPS = {"BlendingFactor", "InternalFormat", "SizedInternalFormat", "TextureMinFilter",
                     "TextureTarget"}

# A pattern for GL functions whose hooks are written by hand in C, so that no rule in this script
# matches them. Those hooks need each call's number when an apitrace file is replayed, so the
# functions must still be included in the NUMBERED_CALLS output.
NUMBERED_BY_HAND = ("Begin|NewList|CallLists?|CompileShader|LinkProgram|ProgramBinary"
                    "|FrameTerminatorGREMEDY|CreateShaderProgramv|Map(Named)?Buffer(Range)?")

# These functions are timed by hand-written hooks, so no rule below matches them. They are listed
# here to be included in the TIMED_NAMES output.
TIMED_BY_HAND = ("Begin|End|CallLists?|CompileShader|SpecializeShader|ShaderBinary|LinkProgram"
                 "|ProgramBinary|CreateShaderProgramv|(Map|Unmap)(Named)?Buffer(Range)?"
                 "|Finish|Flush|FrameTerminatorGREMEDY")

# Functions that match one of these three patterns get no wrapper in hooks/untimed.c. PER_VERTEX
# functions are called so often that a wrapper would slow the program. RARE_VENDORS' extensions
# exist only in obsolete or mobile drivers. GLES_ONLY_TYPES are parameter types that desktop GL's
# headers do not declare.
PER_VERTEX = (r"(Vertex(Attribs?[IL]?)?|(Secondary)?Color|Normal|(Multi)?TexCoord|EvalCoord"
              r"|EvalPoint|RasterPos|WindowPos)P?[1-4].*"
              r"|(FogCoord|Index|EdgeFlag)(ub|[dfhisx])?v?|ArrayElement|Material[fix]v?")
RARE_VENDORS = r".*(SGI[SX]?|SUNX?|IBM|HP|ATI|APPLE|3DFX|INGR|PGI|QCOM|IMG|ANGLE|NVX|xv?OES)"
GLES_ONLY_TYPES = "GLDEBUGPROCKHR|GLclampx"

# The GL functions that the layer itself calls, without the "gl" prefix. Each key is the suffix that
# must be appended to those names in GLES.
OWN_CALLS = {
    "": """
        ActiveTexture BeginPerfMonitorAMD BeginPerfQueryINTEL BindBuffer BindFramebuffer
        BindRenderbuffer BindTexture BlitFramebuffer CheckFramebufferStatus ClientWaitSync
        CreatePerfQueryINTEL DeleteFramebuffers DeletePerfMonitorsAMD DeletePerfQueryINTEL
        DeleteRenderbuffers DeleteSync DeleteTextures Disable DrawBuffers Enable
        EndPerfMonitorAMD EndPerfQueryINTEL FenceSync Finish Flush FramebufferRenderbuffer
        GenFramebuffers GenPerfMonitorsAMD GenRenderbuffers GenTextures GetActiveUniform
        GetAttachedShaders GetBufferParameteriv GetError GetFirstPerfQueryIdINTEL
        GetFramebufferAttachmentParameteriv GetIntegerv GetNamedBufferParameteriv
        GetNextPerfQueryIdINTEL GetPerfCounterInfoINTEL GetPerfMonitorCounterDataAMD
        GetPerfMonitorCounterInfoAMD GetPerfMonitorCounterStringAMD GetPerfMonitorCountersAMD
        GetPerfMonitorGroupStringAMD GetPerfMonitorGroupsAMD GetPerfQueryDataINTEL
        GetPerfQueryInfoINTEL GetProgramBinary GetProgramInterfaceiv GetProgramPipelineiv
        GetProgramiv GetRenderbufferParameteriv GetSamplerParameteriv GetShaderSource
        GetShaderiv GetString GetStringi GetTexLevelParameteriv GetTexParameteriv
        GetTextureLevelParameteriv GetUniformLocation GetUniformiv IsBuffer IsEnabled
        IsFramebuffer IsProgram IsRenderbuffer IsTexture MemoryBarrier PixelStorei
        RenderbufferStorageMultisample SelectPerfMonitorCountersAMD TexImage2D TexImage3D
        TexParameteri""",
    "EXT": """
        BeginQuery DeleteQueries EndQuery GenQueries GetInteger64v GetQueryObjectui64v
        GetQueryObjectuiv GetQueryiv QueryCounter""",
    "KHR": """
        DebugMessageCallback DebugMessageControl GetObjectLabel GetPointerv PopDebugGroup
        PushDebugGroup""",
}


@dataclass(frozen=True)
class Command:
    name: str
    result: str
    parameters: dict[str, str]  # declarations, by name

    def first_of(self, *names: str, default: str = "") -> str:
        return next((name for name in names if name in self.parameters), default)

    @property
    def declarations(self) -> str:
        return f"({', '.join(self.parameters.values()) or 'void'})"

    @property
    def signature(self) -> str:
        return f"{self.name}, {self.declarations}, ({', '.join(self.parameters)})"


Rule = tuple[str, Callable[[Command], str]]


def counted_draw(command: Command) -> str:
    kind = "WORK_ELEMENTS" if "Elements" in command.name else "WORK_ARRAYS"
    amount = command.first_of("instancecount", "drawcount", "primcount", default="1")
    if command.name.startswith("glMulti"):
        return f".kind = {kind}, .mode = mode, .counts = count, .draws = {amount}, .instances = 1"
    return f".kind = {kind}, .mode = mode, .counts = &count, .draws = 1, .instances = {amount}"


def pixels(command: Command) -> str:
    target = command.first_of("drawFramebuffer", "framebuffer")
    return ".kind = WORK_PIXELS" + (f", .framebuffer = &{target}" if target else "")


# The calls that give the GPU work. Each rule is a pattern, and a function that returns the C
# initializers of the call's struct work. The pattern is matched against the name without "gl" and
# the vendor's suffix. The first matching rule applies.
WORK_RULES: list[Rule] = [
    (r"(Multi)?Draw(Range)?(Arrays|Elements)(Instanced)?(BaseVertex)?(BaseInstance)?",
     counted_draw),
    (r"(Multi(Mode)?)?Draw(Range)?(Arrays|Element).*|DrawTransformFeedback.*|(Multi)?DrawMesh.*",
     lambda _: ".kind = WORK_HIDDEN_VERTICES"),
    (r"DrawCommands.*|CallCommandList|EvalMesh[12]|EvalMaps|Rect[dfisx]v?"
     r"|(Stencil|Cover|StencilThenCover)(Fill|Stroke)Path(Instanced)?",
     lambda _: ".kind = WORK_IMMEDIATE"),
    (r"DispatchCompute.*", lambda _: ".kind = WORK_DISPATCH"),
    (r"Clear|Clear(Named)?(Buffer|Framebuffer)(fi|fv|iv|uiv|Data|SubData)|ClearTex(Sub)?Image"
     r"|ClearPixelLocalStorageui|(Multicast)?Blit(Named)?Framebuffer.*|Generate.*Mipmap"
     r"|Resolve(DepthValues|MultisampleFramebuffer)|Accumx?|Bitmapx?|DrawPixels"
     r"|DrawTex[fisx]v?|DrawTexture|DrawVkImage|CopyPixels|CopyTextureLevels"
     r"|Copy(Multi)?Tex(ture)?(Sub)?Image[123]D|Copy(Color(Sub)?Table|ConvolutionFilter[12]D)"
     r"|(Async|LGPU|Multicast|Named)?Copy(Named)?(Buffer|Image)SubData", pixels),
]


def pixel_bytes(command: Command) -> str:
    sizes = (command.first_of(name, default="1") for name in ("width", "height", "depth"))
    return f"pixels_B({', '.join(sizes)}, format, type)"


def image_upload(command: Command) -> str:
    size = command.first_of("imageSize") or pixel_bytes(command)
    data = command.first_of("pixels", "data", "bits")
    return f"SPOOL_IN_UPLOAD, has_pixels({data}) ? {size} : ONLY_ALLOCATES"


def image_readback(command: Command) -> str:
    """Returns the C arguments that mark a call as a readback and give its bytes (0 if unknown)."""
    if "format" not in command.parameters:
        size = "0"
    elif "width" in command.parameters:
        size = pixel_bytes(command)
    elif command.name.endswith("EXT"):
        size = "0"
    elif "texture" in command.parameters:
        size = "level_B(GL_NONE, texture, level, format, type)"
    else:
        size = "level_B(target, 0, level, format, type)"
    return f"SPOOL_IN_READBACK, {size}"


TIMED_RULES: list[Rule] = [
    (r"(Compressed)?(Multi)?Tex(ture)?(Sub)?Image[123]D", image_upload),
    (r"(Named)?Buffer(Data|SubData|Storage)",
     lambda _: "SPOOL_IN_UPLOAD, data ? size : ONLY_ALLOCATES"),
    (r"Tex(ture)?Storage[123]D", lambda _: "SPOOL_IN_UPLOAD, ONLY_ALLOCATES"),
    (r"FlushMapped(Named)?BufferRange", lambda _: "SPOOL_IN_UPLOAD, 0"),
    (r"Readn?Pixels|Getn?(Compressed)?(Multi)?Tex(ture)?(Sub)?Image", image_readback),
    (r"Get(Named)?BufferSubData", lambda _: "SPOOL_IN_READBACK, size"),
    (r"ClientWaitSync|FinishFence|FinishObject|GetQueryObjectu?i(64)?v",
     lambda _: "SPOOL_IN_WAIT, 0"),
    # Queries such as glGetShaderiv() count as compiling, because a driver that compiles in other
    # threads blocks in the first query about the shader or program.
    (r"CompileShaderInclude|(Named)?ProgramString|ValidateProgram"
     r"|GetProgramBinary|Get(Shader|Program)(iv|InfoLog)", lambda _: "SPOOL_IN_COMPILE, 0"),
]


def read_commands(registry: ElementTree.Element) -> Iterator[Command]:
    for element in registry.iterfind("commands/command"):
        name = element.findtext("proto/name", "")
        prototype = "".join(next(element.iter("proto")).itertext())
        yield Command(name, prototype.removesuffix(name).strip(), {
            parameter.findtext("name", ""): "".join(parameter.itertext())
            for parameter in element.iterfind("param")})


# The calls that can change the GL state that the layer caches in struct known_state, with the
# values (enum known_part) that each invalidates. hooks/bindings.c handles some more.
STATE_RULES: list[Rule] = [
    (r"UseProgram(Object)?|UseShaderProgram|ActiveProgram", lambda _: "KNOWN_PROGRAM"),
    (r"Viewport(Arrayv|Indexedfv?)?", lambda _: "KNOWN_VIEWPORT"),
    (r"(Enable|Disable)(i|Indexed|ClientState)?", lambda _: "KNOWN_SWITCHES"),
    (r"ColorMask(i|Indexed)?", lambda _: "KNOWN_FRAGMENT_TESTS"),
]


def matches(pattern: str, command: Command) -> bool:
    return re.fullmatch(f"gl(?:{pattern}){VENDOR}", command.name) is not None


def apply(rules: list[Rule], commands: list[Command]) -> dict[str, str]:
    """Returns the arguments for the hook's macro, for each function that a rule matches."""
    lines = {}
    for command in commands:
        describe = next((then for pattern, then in rules if matches(pattern, command)), None)
        if describe:
            lines[command.name] = f"{command.result}, {command.signature}, {describe(command)}"
    return lines


def enum_names(registry: ElementTree.Element) -> dict[int, str]:
    """Returns each value's shortest name, which is the one without a vendor's suffix."""
    names: dict[int, str] = {}
    for enum in registry.iterfind("enums/enum"):
        if NAMED_ENUM_GROUPS & set(enum.get("group", "").split(",")):
            name, value = enum.attrib["name"], int(enum.attrib["value"], 0)
            names[value] = min(name, names.get(value, name), key=len)
    return names


def main(xml: str, *outputs: str) -> None:
    registry = ElementTree.parse(xml).getroot()
    commands = list(read_commands(registry))
    work = apply(WORK_RULES, commands)
    timed = apply(TIMED_RULES, commands)
    numbered = [*work, *(name for name, line in timed.items()
                         if "SPOOL_IN_UPLOAD" in line or "SPOOL_IN_READBACK" in line),
                *(command.name for command in commands if matches(NUMBERED_BY_HAND, command))]
    untimed = sorted((command for command in commands
                      if command.name not in work and command.name not in timed
                      and not re.search(GLES_ONLY_TYPES, command.declarations)
                      and not matches(f"{PER_VERTEX}|{RARE_VENDORS}", command)),
                     key=lambda command: command.name)
    by_name = {command.name[2:]: command for command in commands}

    files = [
        [f"WORK_HOOK({line})" for line in work.values()],
        [f"TIMED_HOOK({line})" for line in timed.values()],
        [f'"{name}",' for name in numbered],
        [f'{{{value:#x}, "{name}"}},' for value, name in sorted(enum_names(registry).items())],
        [f'OWN_CALL({by_name[name].result}, {name}, "{suffix}", {by_name[name].declarations})'
         for suffix, names in OWN_CALLS.items() for name in names.split()],
        [f"UNTIMED_HOOK({command.result}, {command.signature})" for command in untimed],
        [f'"{command.name}",' for command in commands
         if command.name in work or command.name in timed or matches(TIMED_BY_HAND, command)],
        [f"STATE_HOOK({line})" for line in apply(STATE_RULES, commands).values()],
    ]
    for path, lines in zip(outputs, files, strict=True):
        Path(path).write_text("\n".join(["/* Generated by gen_lists.py. */", *lines, ""]))


if __name__ == "__main__":
    main(*sys.argv[1:])
