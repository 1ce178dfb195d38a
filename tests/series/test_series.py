# SPDX-License-Identifier: MIT
"""scripts/series on a plain Mesa 25.0.7. scripts/check-series builds and runs what it gives."""

import email
import json
import os
import re
import shlex
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from support import places

ARCHIVE = places.ROOT / "subprojects/packagecache/mesa-25.0.7.tar.xz"
CROCUS, IRIS = "src/gallium/drivers/crocus", "src/gallium/drivers/iris"
MONITOR = "src/mesa/main/performance_monitor.c"
# All that the series reads. A copy of these is much quicker to make than one of Mesa.
TOUCHED = ["VERSION", "meson.build", "src/mesa/main", "src/gallium/meson.build", CROCUS, IRIS,
           "src/gallium/auxiliary/util", "src/intel/perf/meson.build"]


def series(*words, **variables):
    return subprocess.run([places.ROOT / "scripts/series", *words], capture_output=True, text=True,
                          env={**os.environ, **variables})


def git(tree, *words):
    return subprocess.check_output(
        ["git", "-C", tree, "-c", "user.name=test", "-c", "user.email=test@localhost", *words],
        text=True, env={"PATH": os.environ["PATH"]})


def commit_plain(tree):
    git(tree, "init", "--quiet")
    git(tree, "add", *TOUCHED)
    git(tree, "commit", "--quiet", "--message", "Mesa")
    git(tree, "tag", "plain")
    return tree


def patches_for(tree, folder, *options):
    run = series(tree, folder, *options)
    assert (run.returncode, run.stderr) == (0, "")
    return sorted(folder.glob("*.patch"))


def files_of(patch):
    return re.findall(r"(?m)^diff --git a/(\S+)", patch.read_text())


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mesa")
    subprocess.run(["tar", "-xf", ARCHIVE, "-C", folder, "--strip-components=1"], check=True)
    yield folder
    shutil.rmtree(folder)


@pytest.fixture
def tree(unpacked, tmp_path):
    (tmp_path / "a mesa").mkdir()
    subprocess.run(["cp", "-r", "--parents", *TOUCHED, tmp_path / "a mesa"], cwd=unpacked,
                   check=True)
    return commit_plain(tmp_path / "a mesa")


def test_the_patched_mesa_configures_and_our_files_compile_for_64_and_32_bits(unpacked, tmp_path):
    source, build = tmp_path / "source", tmp_path / "build"
    shutil.copytree(unpacked, source, symlinks=True, copy_function=os.link)
    git(commit_plain(source), "am", "--whitespace=error", *patches_for(source, tmp_path / "out"))

    # iris wants these compilers of its OpenCL shaders to exist. No file of ours needs them to run.
    for name in ("mesa_clc", "vtn_bindgen", "intel_clc"):
        (tmp_path / name).symlink_to(shutil.which("false"))
    environment = {**os.environ, "PATH": f"{tmp_path}:/usr/bin:{os.environ['PATH']}"}
    subprocess.run(["meson", "setup", build, source, "-Dgallium-drivers=crocus,iris",
                    "-Dvulkan-drivers=", "-Dplatforms=", "-Dglx=disabled", "-Dllvm=disabled",
                    "-Dmesa-clc=system", "-Dintel-clc=system", "-Doptimization=0", "-Ddebug=false"],
                   env=environment, check=True)

    added = git(source, "diff", "--name-only", "--diff-filter=A", "plain", "--", "*.c").split()
    entries = {os.path.normpath(build / each["file"]): each
               for each in json.loads((build / "compile_commands.json").read_text())}
    ours = [entries[str(source / name)] for name in [*added, f"{CROCUS}/crocus_monitor.c"]]
    ours.append(entries[str(build / "src/intel/perf/oa_tables.c")])
    assert len(ours) > 30 and str(places.ROOT) not in (build / "build.ninja").read_text()
    subprocess.run(["ninja", "-C", build, *(each["output"] for each in ours)], env=environment,
                   check=True)

    def check_32_bits(entry):
        subprocess.run([*shlex.split(entry["command"]), "-m32", "-UHAVE_UINT128", "-fsyntax-only",
                        "-Werror"], cwd=build, check=True)

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(check_32_bits, ours))
    for folder in (source, build):
        shutil.rmtree(folder)


def test_it_has_our_files_and_the_private_builds_hooks_but_leaves_iris_whole(tree, tmp_path):
    patches = patches_for(tree, tmp_path / "out")
    assert git(tree, "status", "--porcelain") == ""
    git(tree, "am", *patches)

    def changed(kind):
        return git(tree, "diff", "--name-only", "--no-renames", f"--diff-filter={kind}",
                   "plain").split()

    for name in [*changed("A"), f"{CROCUS}/crocus_monitor.c"]:
        ours = name.replace("src/intel/perf", "scripts") if name.endswith(".py") else name
        if not name.endswith("meson.build"):
            assert (tree / name).read_bytes() == (places.ROOT / ours).read_bytes()
    for name in [MONITOR, f"{CROCUS}/crocus_batch.c", f"{IRIS}/iris_batch.h",
                 f"{IRIS}/iris_query.c"]:
        assert name in changed("M")
        assert (tree / name).read_text() == (places.MESA_SOURCE / name).read_text()
    assert all(name.startswith(CROCUS) for name in changed("D"))
    assert not {"meson.build", f"{IRIS}/iris_draw.c", f"{IRIS}/iris_bufmgr.c"} & set(changed("M"))
    for name in (f"{IRIS}/meson.build", "src/intel/perf/meson.build"):
        assert git(tree, "diff", "--numstat", "plain", "--", name).split()[1] == "0"


def test_the_order_is_a_reviewers_and_each_fix_stands_alone(tree, tmp_path):
    patches = patches_for(tree, tmp_path / "out")
    places_in_order = ["src/mesa/", "src/intel/perf/", "src/gallium/", CROCUS, IRIS]
    stages = [{max(index for index, place in enumerate(places_in_order) if name.startswith(place))
               for name in files_of(patch)} for patch in patches]

    assert all(len(each) == 1 for each in stages)
    assert sorted(stages, key=min) == stages and set().union(*stages) == {0, 1, 2, 3, 4}
    for patch, stage in zip(patches, stages):
        if stage == {0}:
            git(tree, "apply", "--check", patch)


def test_each_message_is_in_mesas_style_and_discloses_its_origin(tree, tmp_path):
    author = "A Packager <packager@example.org>"
    for number, patch in enumerate(patches_for(tree, tmp_path / "out", "--author", author), 1):
        mail = email.message_from_string(patch.read_text())
        subject = " ".join(mail["Subject"].split()).split("] ", 1)[1]
        body = mail.get_payload().split("\n---\n")[0]
        reason, _, tag = body.rpartition("\n\n")

        assert patch.name.startswith(f"{number:04}-") and mail["From"] == author
        assert re.fullmatch(r"[a-z_/]+: [a-z].*[^.]", subject)
        assert len(reason.split()) > 20 and tag.startswith("Generated-by: ")
        assert max(map(len, [subject, *body.splitlines()])) <= 75


def test_another_version_gets_a_try_and_keeps_its_own_lines(tree, tmp_path):
    (tree / "VERSION").write_text("25.3.0\n")
    edit(tree / MONITOR, "#include <stdbool.h>\n", "#include <stdbool.h>\n" + "/* new */\n" * 300)
    edit(tree / MONITOR, "rzalloc_array(m->ActiveCounters, BITSET_WORD,\n" + 43 * " "
         + "BITSET_WORDS(g->NumCounters))", "BITSET_RZALLOC(m->ActiveCounters, g->NumCounters)")
    git(tree, "commit", "--all", "--message", "Move on")

    run = series(tree, tmp_path / "out")
    assert run.returncode == 0 and "not with 25.3.0" in run.stderr
    git(tree, "am", *sorted(tmp_path.glob("out/*.patch")))
    assert (tree / MONITOR).read_text().count("/* new */") == 300


def test_every_hunk_that_fails_is_named_and_an_earlier_series_stays(tree, tmp_path):
    earlier = {path: path.read_bytes() for path in patches_for(tree, tmp_path / "out")}
    edit(tree / CROCUS / "crocus_batch.c", "ret = submit_batch(batch);", "ret = submit(batch);")
    (tree / CROCUS / "crocus_perf.h").unlink()
    (tree / IRIS / "iris_screen.h").unlink()
    (tree / IRIS / "iris_context.h").write_text(2 * (tree / IRIS / "iris_context.h").read_text())
    (tree / IRIS / "iris_perf_batch.c").touch()

    run = series(tree, tmp_path / "out")

    assert run.returncode == 1 and "does not take 5 of our changes" in run.stderr
    assert [line for line in run.stderr.splitlines() if line.startswith("src/")] == [
        f"{CROCUS}/crocus_perf.h: cannot be removed: this Mesa has no such file",
        f"{CROCUS}/crocus_batch.c: hunk 2 of mesa-hooks/crocus.patch failed: "
        'the file has no line "int ret = submit_batch(batch);"',
        f"{IRIS}/iris_perf_batch.c: cannot be added: this Mesa already has that file",
        f"{IRIS}/iris_context.h: hunk 1 of mesa-hooks/iris.patch failed: "
        "the lines to change occur in 2 places",
        f"{IRIS}/iris_screen.h: hunk 1 of mesa-hooks/iris.patch failed: this Mesa has no such file",
    ]
    assert "+   crocus_perf_after_submit(batch);" in run.stderr
    assert {path: path.read_bytes() for path in tmp_path.glob("out/*")} == earlier


def test_a_second_run_replaces_the_first_whatever_gits_settings_are(tree, tmp_path):
    def contents():
        return {path.name: path.read_bytes() for path in tmp_path.glob("out/*")}

    (tmp_path / "out").mkdir()
    (tmp_path / "out/notes").write_text("mine")
    series(tree, tmp_path / "out", SOURCE_DATE_EPOCH="1000000000")
    first = contents()
    shutil.copy(min(tmp_path.glob("out/*.patch")), tmp_path / "out/0099-left-over.patch")
    (tmp_path / ".gitconfig").write_text("[format]\nsuffix = .txt\n[commit]\ngpgsign = true\n")

    run = series(tree, tmp_path / "out", SOURCE_DATE_EPOCH="1000000000", HOME=str(tmp_path),
                 GIT_DIR=str(tree / ".git"))

    assert run.returncode == 0 and contents() == first and first["notes"] == b"mine"
    assert git(tree, "rev-list", "--count", "HEAD") == "1\n"


def test_bad_arguments_are_refused_with_their_cause(tree, tmp_path):
    out, theirs = tmp_path / "out", tmp_path / "theirs/0001-fix.patch"
    theirs.parent.mkdir()
    theirs.write_text("their own")

    for words, status, cause in [
        ([tree], 2, "required: FOLDER"),
        ([tree, ""], 2, "the path is empty"),
        ([tree, out, "--author", "nobody"], 2, "not of the form 'NAME <ADDRESS>'"),
        ([tmp_path / "none", out], 1, "does not exist"),
        ([ARCHIVE, out], 1, "unpack it first"),
        ([tree / "src", out], 1, "not the top of a Mesa tree"),
        ([places.MESA_SOURCE, out], 1, "already has the patches"),
        ([tree, theirs], 1, "is not a folder"),
        ([tree, theirs / "below"], 1, "Not a directory"),
        ([tree, theirs.parent], 1, "holds 0001-fix.patch"),
    ]:
        run = series(*words)
        assert (run.returncode, cause in run.stderr) == (status, True), run.stderr
    assert not out.exists() and theirs.read_text() == "their own"


def test_the_long_script_names_its_steps():
    run = subprocess.run([places.ROOT / "scripts/check-series", "25.0"], capture_output=True,
                         text=True)

    assert run.returncode == 1 and "no step '25.0'; the steps are 25.0.7 26.1.6 i386" in run.stderr
