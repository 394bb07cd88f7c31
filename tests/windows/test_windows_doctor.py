"""cleat doctor and cleat devices on Windows, and the commands that it lacks."""
import json
import re
import shutil

import pytest
from programs import ROOT, cleat, cleat_json, output_of, run
from wine import HELPERS, on_drive

VENDORS = r"HKLM\SOFTWARE\Khronos\OpenCL\Vendors"
ADAPTER = r"HKLM\SYSTEM\CurrentControlSet\Control\Class\{4d36e968-e325-11ce-bfc1-08002be10318}\0007"
TIMEOUT = r"HKLM\SYSTEM\CurrentControlSet\Control\GraphicsDrivers"


@pytest.fixture
def register():
    added = []

    def add(key, name, kind, value):
        added.append((key, name))
        output_of("wine", "reg", "add", key, "/v", name, "/t", kind, "/d", value, "/f")
    yield add
    for key, name in added:
        run("wine", "reg", "delete", key, "/v", name, "/f")


def findings(topic, **environment):
    report = cleat_json("doctor", env=environment)
    assert report["working_devices"] == 1
    return [f"{f['status']} {f['message']} {f['help']}" for f in report["findings"] if f["topic"] == topic]


def test_the_drivers_of_the_registry(register, tmp_path):
    assert "names no driver" in findings("driver")[0]
    working = shutil.copy(HELPERS / "idle_driver.dll", tmp_path / "ovladač.dll")
    (tmp_path / "damaged.dll").write_text("no library")
    expected = {
        on_drive(working): "ok .*which loads",
        on_drive(HELPERS / "crashing_driver.dll"): r"problem .*crashed \(exception 0xC0000005\)",
        on_drive(tmp_path / "gone.dll"): "problem .*does not load.*leftover entry",
        on_drive(tmp_path / "damaged.dll"): "problem .*does not load.*the file is there",
        "kernel32.dll": "problem .*is not an OpenCL driver",
    }
    for library in expected:
        register(VENDORS, library, "REG_DWORD", 0)
    register(VENDORS, "unwanted.dll", "REG_DWORD", 1)
    second = on_drive(HELPERS / "idle_driver.dll")
    register(ADAPTER, "OpenCLDriverName", "REG_MULTI_SZ", rf"first.dll\0{second}")
    expected |= {"unwanted.dll": "warning .*switched off", "first.dll": "problem .*0007 names.*does not load",
                 second: "ok .*0007 names.*which loads"}

    found = findings("driver")
    assert len(found) == len(expected)
    for library, pattern in expected.items():
        assert re.match(pattern, next(line for line in found if f'"{library}"' in line))


@pytest.mark.parametrize("values, expected", [
    ({}, "ok Windows resets a GPU when a kernel runs for 2 s"),
    ({"TdrDelay": 60}, "ok Windows resets a GPU when a kernel runs for 60 s"),
    ({"TdrDelay": 1}, "warning Windows resets a GPU when a kernel runs for 1 s"),
    ({"TdrLevel": 0, "TdrDelay": 60}, "warning TdrLevel is 0"),
    ({"TdrLevel": 1}, "warning Windows stops with a blue screen"),
])
def test_the_timeout_of_the_registry(register, values, expected):
    for name, value in values.items():
        register(TIMEOUT, name, "REG_DWORD", value)
    assert findings("timeout")[0].startswith(expected)


def test_every_gpu_has_a_watchdog(tmp_path):
    assert not cleat_json("devices")["devices"][0]["has_watchdog"]
    layer = tmp_path / "gpu.so"
    output_of("cc", "-shared", "-fPIC", ROOT / "tests/windows/gpu_layer.c", "-o", layer)
    as_gpu = {"OPENCL_LAYERS": str(layer)}
    device = cleat_json("devices", env=as_gpu)["devices"][0]
    assert (device["kind"], device["has_watchdog"]) == ("gpu", True)
    assert "2 s" in findings("watchdog", **as_gpu)[0]
    assert cleat_json("sum", "--iota", 10**6, env=as_gpu)["sum"] == 500_000_500_000


def test_no_loader():
    without = {"WINEDLLOVERRIDES": "opencl="}
    done = cleat("doctor", "--json", env=without)
    assert done.returncode == 1 and "graphics driver" in json.loads(done.stdout)["findings"][0]["help"]
    done = cleat("devices", env=without)
    assert done.returncode == 1 and "cannot load OpenCL: OpenCL.dll" in done.stderr
    assert "Debian" not in done.stderr


@pytest.mark.parametrize("words", [
    "check", "check --checks host -- program.exe -x 1", "trace --out t.json program.exe",
    "compare -- program.exe", "capture --kernel k --out folder -- program.exe", "replay folder",
    "explain -30", "run k.cl --check"])
def test_a_command_that_needs_linux(words):
    done = cleat(*words.split())
    assert (done.returncode, done.stdout) == (1, "") and "needs Linux" in done.stderr
