# SPDX-License-Identifier: MIT
"""The exact gate on compiled shaders, the reports for reviewers, and the manual's recipes."""

import json
import os
import re
import shlex
import subprocess
from html.parser import HTMLParser

import pytest
import yaml

from support import places, profiling
from support.made_up_runs import MadeUpRuns, steady, with_frames

GIVEN_SHADERS = places.BUILD / "tests/profiler/given_shaders"
STATISTICS = "instructions,spills,fills"


def body(lines, function="sin"):
    return "color = gl_FragCoord;\n" + "".join(
        f"color = {function}(color * {number + 2}.0);\n" for number in range(lines))


# Too many values are alive at once for the GPU's registers.
SPILLING = ("vec4 kept[60]; vec4 last = gl_FragCoord;\n"
            + "".join(f"kept[{i}] = last = sin(last * last.yzwx + knob);\n" for i in range(60))
            + "".join(f"last = cos(last * last.yzwx + kept[{i}]);\n" for i in reversed(range(60)))
            + "color = last;")


def command(*shaders):
    """Each shader is a label, a debug group and a body."""
    return shlex.join([str(GIVEN_SHADERS), "2", *(word for each in shaders for word in each)])


def gate(profiler, before, after, *flags, status, names=STATISTICS):
    process = profiler.call("compare", "--json", "--fail-above", 10, "-c", names, *flags,
                            command(*before), command(*after), status=status, device="skl")
    return json.loads(process.stdout)


def changed(found, statistic="instructions"):
    """The 8-wide fragment shaders, which the compiler always makes."""
    return [(each["label"], *each[statistic].values()) for each in found["shaders"]
            if (each["stage"], each["simd_width"]) == ("FS", 8)]


def test_the_same_shaders_pass_in_any_order_after_one_run(profiler):
    shaders = [("water", "", body(2)), ("", "", body(5)), ("", "", body(9))]
    found = gate(profiler, shaders, shaders[::-1], status=0)
    assert found["shaders"] == [] and found["before"]["runs"] == 1
    assert [each["change_percent"] for each in found["metrics"]] == [0, 0, 0]


def test_one_shader_fails_although_the_total_falls(profiler):
    profiles = []
    for name, water, sky in [("before", 2, 30), ("after", 4, 20)]:
        words = shlex.split(command(("water", "", body(water)), ("sky", "", body(sky))))
        profiles.append(profiler.result("run", *words, output=f"{name}.json", device="skl").data)
    process = profiler.call("diff", "--json", "--fail-above", 10, "-c", "instructions",
                            "before.json", "after.json", status=1)
    found = json.loads(process.stdout)

    def reported(label):
        return [int(re.match(r"FS SIMD8 shader: (\d+) inst", each["message"])[1])
                for data in profiles for each in data["shaders"]
                if each["label"] == label and each["message"].startswith("FS SIMD8")]

    assert changed(found) == [("water", *reported("water"), True), ("sky", *reported("sky"), False)]
    [total] = found["metrics"]
    assert [total["before"], total["after"]] == [
        sum(each["instructions"] for each in data["shaders"]) for data in profiles]
    assert total["after"] < total["before"]
    assert "water (FS SIMD8)" in process.stderr and "sky" not in process.stderr


@pytest.mark.parametrize("groups", [("shadows", "sky", "fog"), ("", "", "")])
def test_a_shader_without_a_label_is_found_again_behind_a_new_one(profiler, groups):
    """By its debug group, or else by its source, since the new one shifts its GL name."""
    edited, constant, new = groups
    before = [("", edited, body(4)), ("", constant, body(60, "cos"))]
    after = [("", new, "color = vec4(knob);"), ("", constant, body(60, "cos")),
             ("", edited, body(5))]
    (_, old, grown, fails), (_, absent, _, new_fails) = changed(gate(profiler, before, after,
                                                                     status=1))
    assert old < grown < 2 * old and fails
    assert absent is None and not new_fails


@pytest.mark.parametrize("old_label, new_label", [("", ""), ("lake", "sea")])
def test_a_shader_that_grows_is_not_hidden_by_one_that_shrinks(profiler, old_label, new_label):
    """Each edit makes one shader more like the other's old source, and the total falls."""
    before = [(old_label, "", body(3)), ("", "", body(30))]
    after = [(new_label, "", body(20)), ("", "", body(4))]
    (label, old, new, fails), _ = changed(gate(profiler, before, after, status=1))
    assert label == new_label and new > 3 * old and fails


def test_a_new_shader_is_named_and_counts_in_the_total(profiler):
    before = [("sky", "", body(60))]
    found = gate(profiler, before, [*before, ("fog", "", body(0))], status=0)
    assert [(label, old) for label, old, *_ in changed(found)] == [("fog", None)]
    found = gate(profiler, before, [*before, ("fog", "", body(30))], status=1)
    assert "the instructions of all shaders" in found["reasons"][0]


def test_a_shader_that_is_gone_is_pointed_out(profiler):
    sky = ("sky", "", body(2))
    [warning] = gate(profiler, [sky, ("fog", "", body(3))], [sky], status=0)["warnings"]
    assert "fog is gone" in warning


def test_a_first_spill_fails(profiler):
    found = gate(profiler, [("hair", "", body(3))], [("hair", "", SPILLING)], names="spills,fills",
                 status=1)
    for statistic in ("spills", "fills"):
        [(_, before, after, fails)] = changed(found, statistic)
        assert before == 0 < after and fails
    [wide] = (each for each in found["shaders"] if each["simd_width"] == 16)
    assert wide["instructions"]["after"] is None


def test_a_driver_without_statistics_is_no_pass(profiler):
    profiler.cook("", "2 fill")
    for limit in [["--fail-above", 10], []]:
        assert "--simulate" in profiler.call("diff", *limit, "-c", "spills", "result.json",
                                             "result.json", status=2).stderr


class Parsed(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        if self.tags and self.tags[-1][0] not in ("style", "title"):
            self.texts += [line for line in data.replace("\u2060", "").split("\n") if line.strip()]


def rendered(path):
    """Markdown goes through GitHub's own renderer, which is told to let raw HTML through."""
    if path.suffix == ".html":
        return Parsed(path.read_text())
    return Parsed(subprocess.check_output(
        ["cmark-gfm", "--unsafe", "-e", "table", "-e", "autolink", "-e", "strikethrough", path],
        text=True))


HOSTILE = (r"<img src=x> | [a](b) ![c](d) *e* _f_ `g` ~~h~~ \| &amp; @all #12 www.example.org "
           "https://example.org me@example.org")


@pytest.mark.parametrize("name", ["report.md", "report.html"])
def test_a_report_leads_with_the_answer_and_keeps_text_as_text(profiler, name):
    comment = "/*\n```\n</pre><script>alert(1)</script>\n*/ color += 1.0;\n"
    before, after = body(2) + comment, body(2) + comment.replace("+= 1.0", "= tan(tan(color))")
    gate(profiler, [(HOSTILE, "", before)], [(HOSTILE, "", after)], "-o", name, status=1)
    page = rendered(profiler.folder / name)

    assert page.texts[0] == "FAIL: instructions got worse by more than 10%"
    assert f"program 4 {HOSTILE} (FS SIMD8)" in page.texts
    assert not {tag for tag, _ in page.tags} & {"img", "a", "em", "del", "script"}
    first = page.texts.index(" ```")
    assert page.texts[first:first + 4] == [" ```", " </pre><script>alert(1)</script>",
                                           "-*/ color += 1.0;", "+*/ color = tan(tan(color));"]
    assert " color = gl_FragCoord;" not in page.texts


def test_sources_can_be_left_out(profiler):
    gate(profiler, [("sky", "", body(2))], [("sky", "", body(4))], "--no-sources", "-o",
         "report.md", status=1)
    text = (profiler.folder / "report.md").read_text()
    assert "sky" in text and "```" not in text


def test_the_reports_show_intervals_and_lay_the_frame_times_over_each_other(profiler):
    made = MadeUpRuns(profiler)
    files = made.file("old", steady(10, 1)), made.file("new", with_frames(steady(15, 2), {50: 40}))
    process = profiler.call("diff", "--json", "--fail-above", 10, "-o", "report.html", "-o",
                            "report.md", "-o", "report.txt", "-o", "report.json", *files, status=1)
    assert (profiler.folder / "report.json").read_text() == process.stdout
    low, high = json.loads(process.stdout)["metrics"][0]["interval_percent"]
    for name in ("report.html", "report.md", "report.txt"):
        assert f"+{low:.1f}% to +{high:.1f}%" in (profiler.folder / name).read_text()

    heights = {attributes["class"]: [220 - float(point.split(",")[1])
                                     for point in attributes["points"].split()]
               for tag, attributes in rendered(profiler.folder / "report.html").tags
               if tag == "polyline"}
    ratios = [after / before for before, after in zip(*heights.values(), strict=True)]
    assert list(heights) == ["before", "after"] and len(ratios) == 199
    assert ratios.pop(49) == pytest.approx(4, rel=0.05)
    assert ratios == pytest.approx([1.5] * 198, rel=0.05)


def test_a_comment_stays_within_githubs_limit(profiler):
    made = MadeUpRuns(profiler)
    files = [made.file(str(number), steady(10, number, 1, 2), command=[f"{number}" + "*" * 900])
             for number in range(60)]
    profiler.call("diff", "-o", "report.md", *files, "--after", *files)
    text = (profiler.folder / "report.md").read_text()
    assert 40000 < len(text) < 65536 and "too long for a comment" in text


def write_script(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)


@pytest.fixture
def pull_request(profiler):
    """A repository whose last commit adds a draw and lengthens a shader, and a job's variables.

    Scripts stand in for installing packages and for GitHub's client.
    """
    folder = profiler.folder / "repository"
    write_script(folder / "tools/crocus-perf/scripts/package", "touch made.deb; echo made.deb")
    write_script(profiler.folder / "bin/apt-get", "true")
    write_script(profiler.folder / "bin/gh", 'test "$4" = --body-file && cp "$5" comment.md')
    (folder / "Makefile").write_text("game: game.sh\n\tcp game.sh game\n")
    variables = profiling.environment(
        "skl",
        PATH=f"{profiler.folder}/bin:{profiling.command().parent}:{os.environ['PATH']}",
        HOME=profiler.folder, TMPDIR=profiler.temporary, GITHUB_STEP_SUMMARY="summary.md",
        CI_MERGE_REQUEST_DIFF_BASE_SHA="HEAD^", PULL_REQUEST="1")
    for shaders in [[("sky", "", body(1))], [("sky", "", body(3))] * 2]:
        write_script(folder / "game.sh", f"exec {command(*shaders)}")
        subprocess.run("git init -q && git add . && git -c user.name=test -c user.email=test "
                       "commit -qm change", shell=True, cwd=folder, env=variables, check=True)
    return folder, variables


def run_script(pull_request, script):
    folder, variables = pull_request
    return subprocess.run(["sh", "-ec", script], cwd=folder, env=variables).returncode


def recipes():
    text = (places.ROOT / "docs/comparing.md").read_text()
    return [yaml.safe_load(block) for block in re.findall(r"```yaml\n(.*?)```", text, re.S)]


def test_the_recipe_for_github_actions(pull_request):
    steps = [step for step in recipes()[0]["jobs"]["gate"]["steps"] if "run" in step]
    assert [run_script(pull_request, step["run"]) for step in steps] == [0, 0, 1, 0]
    comment = (pull_request[0] / "comment.md").read_text()
    shaders, times = re.findall("^## FAIL: (.*)", comment, re.M)
    assert "instructions" in shaders and "| vertices | 3 | 6 |" in comment


def test_the_recipe_for_gitlab_ci(pull_request):
    job = recipes()[1]["performance"]
    assert run_script(pull_request, "\n".join(job["script"])) == 1
    assert [rendered(pull_request[0] / name).texts[0][:5]
            for name in job["artifacts"]["paths"]] == ["FAIL:", "FAIL:"]
