# SPDX-License-Identifier: MIT
"""Secrets and sources stay out of a profile that is sent around."""

import json
import shlex

import pytest

from support.profiling import RECIPE

# Each S3 is a made-up secret. The words only go to a shell that ignores them.
SECRETS = [
    "--token=S3", "--password S3", "--password -S3", "--db-pass 'S3 S3'", "'--secret=S3 S3'",
    "+rcon_password S3", "-AUTH_PASSWORD=S3", "API_KEY=S3", "--accessToken S3", "-u me:S3",
    "rtsp://me:S3@camera.invalid/1", "https://S3@git.invalid/", "ftp://me:S3@S3@files.invalid",
    "https://a.invalid/?v=1&access_token=S3&w=2", "'Authorization: Bearer S3S3S3S3'",
    "'X-Api-Key: S3'", """'{"token": "S3 S3"}'""", "'game --password S3 --fast'",
    """'TOKEN="S3 S3" ./game'""", "-o user=me,password=S3",
    "'Authorization: Token S3'", "'Authorization: Bearer S3'", "'Cookie: lang=en; sid=S3'",
    "postgres://me:S3/S3@db.invalid/a", "--proxy me:S3@proxy.invalid:80",
]
HARMLESS = ["--passes", "3", "--keyboard=us", "--author", "me", "https://a.invalid:8/?v=1", "a@b",
            "https://a.invalid:8/@me"]
OUTPUTS = ["out.json", "out.txt", "out.csv", "out.trace.json"]


def run_with(profiler, words):
    outputs = [word for name in OUTPUTS for word in ("-o", name)]
    return profiler.result("run", *outputs, "sh", "-c", f"{RECIPE} 1 fill", *words)


def test_secrets_are_masked_in_every_output(profiler):
    result = run_with(profiler, shlex.split(" ".join(SECRETS)))
    assert [word for word in result.data["command"] if "S3" in word] == []
    assert {"--token=***", "rtsp://me:***@camera.invalid/1", "game --password *** --fast",
            "https://a.invalid/?v=1&access_token=***&w=2"} <= set(result.data["command"])
    for name in OUTPUTS:
        assert "S3" not in (profiler.folder / name).read_text()


def test_other_words_stay(profiler):
    assert run_with(profiler, HARMLESS).data["command"][3:] == HARMLESS


def test_report_masks_an_older_profile(profiler):
    data = profiler.cook("", "1 fill").data
    data["command"].append("--token=S3")
    (profiler.folder / "older.json").write_text(json.dumps(data))
    assert profiler.report("", "older.json").data["command"][-1] == "--token=***"


@pytest.mark.parametrize("live, later", [("--no-sources", ""), ("", "--no-sources")])
def test_sources_can_be_left_out(profiler, live, later):
    first = profiler.cook(live, "2 shade fill finish")
    assert ("gl_VertexID" in json.dumps(first.data)) == (not live)

    shared = profiler.report(later, "result.json")
    assert shared.data["sources_left_out"] and "gl_VertexID" not in json.dumps(shared.data)
    assert shared.summary == first.summary
