#!/usr/bin/env python3
# SPDX-License-Identifier: MIT
"""Writes the Vulkan layer's dispatch tables and lists from Khronos's vk.xml.

Usage: gen_dispatch.py VK_XML DISPATCH WORK_COMMANDS STRUCTURE_SIZES FORMAT_SIZES

The last four arguments are the files to write. DISPATCH has a macro EACH_vkName(X, ...) for each
command, which calls X with the name, result type, parameters and arguments of that command and of
each of its aliases. From those macros, state/dispatch.h builds its structs of function pointers,
and hooks/hook.h builds the hooks.

WORK_COMMANDS lists the commands that give the GPU work, for hooks/work.c. STRUCTURE_SIZES has the
cases of a switch in state/chain.c, which gives the size of a structure in a pNext chain.
FORMAT_SIZES has those of a switch in state/resources.c, which gives a format's texel block size.
"""

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

# Classifies the commands that vk.xml marks as actions. The first pattern that matches the name
# after "vkCmd" gives the enum command_kind. A command that matches none, such as a query or a
# label, is not measured.
WORK_KINDS = {
    "DrawMesh|DrawCluster|ExecuteGenerated|SubpassShading": "COMMAND_MESH",
    "Draw": "COMMAND_DRAW",
    "Dispatch": "COMMAND_DISPATCH",
    "TraceRays": "COMMAND_RAYS",
    "Clear|Fill": "COMMAND_FILL",
    "Copy|Blit|Resolve|UpdateBuffer|Decompress": "COMMAND_COPY",
    "Build|Preprocess|Decode|Encode|OpticalFlow|Cu.*Launch|Convert": "COMMAND_OTHER",
}

# No hook is generated for these commands. hooks/work.c has its own, which read their arguments.
DESCRIBED_BY_HAND = re.compile(
    "vkCmd(Draw(Indexed)?|DrawMulti(Indexed)?EXT|Dispatch(Base)?|(Update|Fill)Buffer"
    "|Copy(Buffer|Image|BufferToImage|ImageToBuffer)2?)")

# The layer would lose track of the render pass or the pipeline if it missed one of these commands.
# They are newer than some distributions' headers, so they are declared here with untyped pointers,
# and with uint64_t for a VkShaderEXT.
NEWER_COMMANDS = {
    ("vkCmdEndRendering2KHR", "vkCmdEndRendering2EXT"):
        ("void", "VkCommandBuffer commandBuffer", "const void *pInfo"),
    ("vkCmdBindShadersEXT",):
        ("void", "VkCommandBuffer commandBuffer", "uint32_t stageCount",
         "const VkShaderStageFlagBits *pStages", "const uint64_t *pShaders"),
    ("vkCreateShadersEXT",):
        ("VkResult", "VkDevice device", "uint32_t createInfoCount", "const void *pCreateInfos",
         "const VkAllocationCallbacks *pAllocator", "uint64_t *pShaders"),
    ("vkDestroyShaderEXT",):
        ("void", "VkDevice device", "uint64_t shader", "const VkAllocationCallbacks *pAllocator"),
}


@dataclass
class Command:
    names: list[str]  # the command's own name, and then its aliases
    result: str
    parameters: list[str]
    is_action: bool = False

    @property
    def is_of_device(self) -> bool:
        return self.parameters[0].split()[0] in ("VkDevice", "VkQueue", "VkCommandBuffer")

    @property
    def arguments(self) -> list[str]:
        return [re.findall(r"\w+", parameter.split("[")[0])[-1] for parameter in self.parameters]


def is_for_vulkan(element: Element, attribute: str = "api") -> bool:
    """Whether an element of vk.xml applies to Vulkan, and not only to Vulkan SC."""
    return "vulkan" in element.get(attribute, "vulkan").split(",")


def declared_names(registry: Element) -> set[str]:
    """Returns the names that vulkan_core.h declares.

    The other names in vk.xml need the headers of a window system, or are provisional.
    """
    groups = [*filter(is_for_vulkan, registry.findall("feature")),
              *(extension for extension in registry.findall("extensions/extension")
                if is_for_vulkan(extension, "supported") and not extension.get("platform")
                and extension.get("provisional") != "true")]
    return {item.get("name", "") for group in groups
            for required in filter(is_for_vulkan, group.findall("require")) for item in required}


def read_commands(registry: Element, declared: set[str]) -> list[Command]:
    elements = list(filter(is_for_vulkan, registry.findall("commands/command")))
    wanted = declared - {name for names in NEWER_COMMANDS for name in names}
    commands = [Command(list(names), result, parameters)
                for names, (result, *parameters) in NEWER_COMMANDS.items()]
    for element in elements:
        name = element.findtext("proto/name")
        if name in wanted:
            aliases = [other.attrib["name"] for other in elements if other.get("alias") == name]
            commands.append(Command(
                [name, *filter(wanted.__contains__, aliases)],
                element.findtext("proto/type", ""),
                [" ".join("".join(parameter.itertext()).split())
                 for parameter in filter(is_for_vulkan, element.findall("param"))],
                "action" in element.get("tasks", "").split(",")))
    return commands


def dispatch(commands: list[Command]) -> Iterator[str]:
    for command in commands:
        uses = " ".join(f"X({name}, {command.result}, ({', '.join(command.parameters)}), "
                        f"({', '.join(command.arguments)}), __VA_ARGS__)" for name in command.names)
        yield f"#define EACH_{command.names[0]}(X, ...) {uses}"
    for level, is_of_device in (("INSTANCE", False), ("DEVICE", True)):
        yield f"#define EACH_{level}_COMMAND(X) " + " ".join(
            f"EACH_{command.names[0]}(X, )" for command in commands
            if command.is_of_device == is_of_device and command.parameters[0].startswith("Vk"))


def work_commands(commands: list[Command]) -> Iterator[str]:
    for command in commands:
        name = command.names[0]
        kinds = [kind for start, kind in WORK_KINDS.items() if re.match(f"vkCmd({start})", name)]
        if command.is_action and kinds and not DESCRIBED_BY_HAND.fullmatch(name):
            yield f"WORK_HOOK({name}, {kinds[0]}, )"


def structure_sizes(registry: Element, declared: set[str]) -> Iterator[str]:
    """Yields a C case with the size of each structure that extends a device or submit info."""
    for structure in filter(is_for_vulkan, registry.findall("types/type[@structextends]")):
        name = structure.attrib["name"]
        extended = set(structure.attrib["structextends"].split(","))
        if name in declared and extended & {"VkDeviceCreateInfo", "VkSubmitInfo"}:
            yield f"case {structure.findall('member')[0].attrib['values']}: return sizeof({name});"


def format_sizes(registry: Element, declared: set[str]) -> Iterator[str]:
    """Yields a C case with the extent and size of each format's texel block in a copy.

    A planar format has a size for each plane, and a depth format has that of its depth aspect.
    """
    formats = {each.attrib["name"]: each for each in registry.findall("formats/format")}
    known = declared | {each.get("name") for each in registry.findall("enums/enum")}
    for name, each in formats.items():
        sizes = [formats[plane.attrib["compatible"]].attrib["blockSize"]
                 for plane in each.findall("plane")] or [each.attrib["blockSize"]]
        depth = each.find("component[@name='D']")
        if depth is not None:
            sizes = ["2" if depth.get("bits") == "16" else "4"]
        extent = "1,1,1" if len(sizes) > 1 else each.get("blockExtent", "1,1,1")
        if name in known:
            block = f"{{{extent}}}, {{{','.join(sizes)}}}"
            yield f"case {name}: return (struct texel_block){{{block}}};"


def main() -> None:
    source, *outputs = map(Path, sys.argv[1:])
    registry = ElementTree.parse(source).getroot()
    declared = declared_names(registry)
    commands = read_commands(registry, declared)
    lists = (dispatch(commands), work_commands(commands), structure_sizes(registry, declared),
             format_sizes(registry, declared))
    for output, lines in zip(outputs, lists, strict=True):
        output.write_text("\n".join(["/* Generated by gen_dispatch.py. */", *lines, ""]))


if __name__ == "__main__":
    main()
