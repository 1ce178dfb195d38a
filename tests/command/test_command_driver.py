# SPDX-License-Identifier: MIT
"""Which driver a profiled program gets, judged by what the program itself sees."""

import json
import shutil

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
    assert "cannot read the counters" in messages and "using the system's driver" in messages
    assert not loaded_ours


@pytest.mark.parametrize("device, driver, status, cause", [
    ("hsw", "iris", 1, "iris does not drive"), ("icl", "crocus", 1, "crocus does not drive"),
    ("mtl", "iris", 1, "cannot read the counters"), ("hsw", "i965", 2, "system, crocus or iris"),
])
def test_a_driver_that_cannot_be_had_is_refused(tmp_path, device, driver, status, cause):
    assert cause in Profiler(tmp_path).call("--driver", driver, "run", "--", "true", device=device,
                                            status=status).stderr


@pytest.fixture(scope="module")
def system_with_module(tmp_path_factory):
    """The variables of a system whose own Mesa has our module: a copy of ours, found first."""
    folder = tmp_path_factory.mktemp("system")
    for library in [*places.libdir().glob("lib*mesa.so.0"), *places.libdir().glob("libgallium*"),
                    places.libdir() / "libgbm.so.1"]:
        shutil.copy(library, folder)
    return {"LD_LIBRARY_PATH": folder}


@pytest.mark.parametrize("device", ["hsw", "tgl"])
@pytest.mark.parametrize("options", ["", "--driver system"])
def test_a_systems_mesa_with_our_module_is_used_and_trusted(tmp_path, system_with_module, device,
                                                            options):
    profiler, variables = Profiler(tmp_path), {"device": device, **system_with_module}
    result = profiler.run(f"{options} -c EuActive,vertices,ResultStatus", "frames", 1, 1, 30,
                          **variables)
    assert "the system's driver, which has our counter module" in result.process.stderr
    assert (result.data["driver_used"], result.data["counter_module"]) == ("system", True)
    assert result.columns("status", "vertices", "ResultStatus") == [("exact", 30, 0)]
    assert result.data["known_faults"] == result.data["warnings"] == []

    listed = profiler.call("list", *options.split(), "EuActive", **variables).stdout
    assert "Equation" in listed and "unverified" not in listed + json.dumps(result.data)
    path = profiler.call("exec", *options.split(), "printenv", "LD_LIBRARY_PATH",
                         **variables).stdout
    assert str(places.libdir()) not in path.strip().split(":")


def test_ours_can_be_chosen_over_such_a_system(tmp_path, system_with_module):
    messages, loaded_ours, _ = run_subject(tmp_path, "hsw", "--driver", "crocus",
                                           **system_with_module)
    assert "using our crocus driver" in messages and loaded_ours


@pytest.mark.parametrize("device, launcher, used, is_simulated, has_module", [
    ("hsw", "", "crocus", True, True),
    ("tgl", "", "iris", True, True),
    ("hsw", "-u LD_LIBRARY_PATH LIBGL_ALWAYS_SOFTWARE=1", "system", False, False),
    ("hsw", "LD_LIBRARY_PATH={ours}/simulator LIBGL_ALWAYS_SOFTWARE=1", "system", False, False),
    ("hsw", "LD_LIBRARY_PATH={ours}/simulator:{stock}", "system", True, False),
    ("bdw", "-u MESA_LOADER_DRIVER_OVERRIDE", "iris", True, True),
])
def test_a_profile_names_the_driver_that_a_launcher_left(tmp_path, device, launcher, used,
                                                         is_simulated, has_module):
    words = [word.format(ours=places.libdir(), stock=places.libdir(places.STOCK))
             for word in launcher.split()]
    result = Profiler(tmp_path).result("run", "-c", "gpu_time", "-o", "out.txt", "env", *words,
                                       SUBJECT, "frames", 1, 1, 3, device=device)
    for facts in (result.data, *result.data["contexts"]):
        assert [facts[key] for key in ("driver_used", "simulated", "counter_module")] == [
            used, is_simulated, has_module]
        assert ("llvmpipe" in facts["device"]) != is_simulated
    assert result.data["metrics"][0]["origin"] == ("modelled" if is_simulated else "measured")
    assert ("(simulated)" in (tmp_path / "out.txt").read_text()) == is_simulated
    warning = "not with the driver that crocus-perf selected"
    assert (warning in result.process.stderr) == bool(launcher)
