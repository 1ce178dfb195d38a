# SPDX-License-Identifier: MIT
"""The page of a Vulkan program, with frames and without."""

from support import vulkan


def test_a_pipeline_opens_with_its_source_and_disassembly(profiler, page):
    result = profiler.result("run", "-o", "out.html", "--frame-end", "finish", vulkan.SCENES,
                             "fragment", **vulkan.on_lavapipe())
    page.open(profiler.folder / "out.html", "view=frame&id=7")
    assert sorted((row["name"], row["gpu_time"]) for row in page.table("rows")) == sorted(
        (row["label"], row["values"]["gpu_time"]) for row in result.rows if row["frame"] == 7)

    page.go("view=overview")
    page.follow("by-program", "heavy")
    sources = "".join(page.texts("#sources code"))
    assert "color = vec4(load.shade" in sources and "OpEntryPoint Fragment" in sources


def test_a_program_without_frames(profiler, page):
    result = profiler.result("run", "-o", "out.html", "--no-stacks", vulkan.SUBJECT, "kinds",
                             **vulkan.on_lavapipe())
    page.open(profiler.folder / "out.html")
    assert page.texts("#tabs a") == ["Overview", "Timeline", "Vulkan", "Run"]
    assert page.text("#queue-bottleneck") == result.data["vulkan"]["verdict"]["bottleneck"]
    page.follow("kernels", "fill")
    assert "OpEntryPoint GLCompute" in "".join(page.texts("#sources code"))
