# SPDX-License-Identifier: MIT
"""Which driver a profiled program gets, judged by what the program itself sees."""

import pytest
from support import places
from support.profiling import LLVMPIPE, SUBJECT, Profiler

NAME_THE_DRIVER = "<driconf>" + "".join(
    f'<device driver="{name}"><application name="All">'
    f'<option name="force_gl_renderer" value="{name}"/></application></device>'
    for name in ("crocus", "iris")) + "</driconf>"


def run_subject(tmp_path, device, *options, **variables):
    """Returns the command's messages, whether the program loaded our Mesa, and its renderer."""
    (tmp_path / ".drirc").write_text(NAME_THE_DRIVER)
    result = Profiler(tmp_path).result(
        "run", *options, "--", "env", "LD_DEBUG=files", f"LD_DEBUG_OUTPUT={tmp_path}/loaded",
        SUBJECT, "frames", 1, 1, 3, device=device, HOME=tmp_path, **variables)
    loaded = "".join(path.read_text() for path in tmp_path.glob("loaded.*"))
    return (result.process.stderr, f"calling init: {places.libdir()}/libEGL_mesa" in loaded,
            result.data["device"])


@pytest.mark.parametrize("device, options, variables, driver", [
    ("hsw", [], {}, "crocus"), ("bdw", [], {}, "crocus"), ("skl", [], {}, "iris"),
    ("bdw", ["--driver", "iris"], {}, "iris"),
    ("bdw", [], {"MESA_LOADER_DRIVER_OVERRIDE": "iris"}, "iris"),
    ("bdw", ["--driver=CROCUS"], {"MESA_LOADER_DRIVER_OVERRIDE": "iris"}, "crocus"),
    ("tgl", [], {"MESA_LOADER_DRIVER_OVERRIDE": "crocus"}, "iris"),
])
def test_a_gpu_of_ours_gets_our_driver(tmp_path, device, options, variables, driver):
    messages, loaded_ours, renderer = run_subject(tmp_path, device, *options, **variables)
    assert f"using our {driver} driver" in messages and loaded_ours
    assert renderer == driver


@pytest.mark.parametrize("device, options", [
    (LLVMPIPE, []), ("hsw", ["--driver", "system"]), ("skl", ["--driver", "system"])])
def test_the_systems_driver_is_kept(tmp_path, device, options):
    messages, loaded_ours, _ = run_subject(tmp_path, device, *options)
    assert "using the system's driver" in messages and not loaded_ours


@pytest.mark.parametrize("device", ["mtl", "tgl-xe"])
def test_a_gpu_without_counters_of_ours_keeps_the_systems_driver(tmp_path, device):
    messages, loaded_ours, _ = run_subject(tmp_path, device, LIBGL_ALWAYS_SOFTWARE="1")
    assert "no counters" in messages and "using the system's driver" in messages
    assert not loaded_ours


@pytest.mark.parametrize("device, driver, status, cause", [
    ("hsw", "iris", 1, "iris does not drive"), ("icl", "crocus", 1, "crocus does not drive"),
    ("mtl", "iris", 1, "no counters"), ("hsw", "i965", 2, "system, crocus or iris"),
])
def test_a_driver_that_cannot_be_had_is_refused(tmp_path, device, driver, status, cause):
    assert cause in Profiler(tmp_path).call("--driver", driver, "run", "--", "true", device=device,
                                            status=status).stderr
