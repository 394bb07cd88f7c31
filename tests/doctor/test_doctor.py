"""cleat doctor and cleat devices, on a working machine and on broken ones."""
import json
import os

import pytest
from programs import BUILD, cleat, cleat_json


def examine(**environment):
    done = cleat("doctor", "--json", env={"OCL_ICD_FILENAMES": "", **environment})
    report = json.loads(done.stdout)
    assert done.returncode == (0 if report["working_devices"] else 1)
    complaints = [f"{f['message']} {f['help']}" for f in report["findings"] if f["status"] != "ok"]
    return report["working_devices"], "\n".join(complaints)


def test_a_working_machine():
    done = cleat("doctor")
    assert done.returncode == 0
    for device in cleat_json("devices")["devices"]:
        assert f"self-test: '{device['name']}' builds and runs a kernel" in done.stdout


def test_devices_shows_the_limits():
    best = cleat_json("devices")["devices"][0]
    assert 0 < best["max_buffer"] <= best["memory"]
    assert cleat("devices").stdout.startswith(f"0: {best['name']} ({best['kind']})")


def test_no_loader(tmp_path):
    (tmp_path / "libOpenCL.so.1").write_text("not a library")
    folders = os.pathsep.join([str(tmp_path), *os.environ.get("LD_LIBRARY_PATH", "").split()])
    working, complaints = examine(LD_LIBRARY_PATH=folders)
    assert working == 0
    assert "no OpenCL loader" in complaints and "file too short" in complaints
    done = cleat("sum", "--iota", 3, env={"LD_LIBRARY_PATH": folders})
    assert done.returncode == 1
    assert "cannot load OpenCL" in done.stderr and "cleat doctor" in done.stderr


def test_no_headers_or_link_library():
    _, complaints = examine(CC="cc -nostdinc -static")  # there is no libOpenCL.a
    assert "does not find CL/cl.h" in complaints and "cannot find -lOpenCL" in complaints


def test_no_icd_file(tmp_path):
    working, complaints = examine(OCL_ICD_VENDORS=str(tmp_path))
    assert working == 0
    assert f"no .icd file in {tmp_path}" in complaints and "-1001" in complaints
    done = cleat("devices", env={"OCL_ICD_VENDORS": str(tmp_path), "OCL_ICD_FILENAMES": ""})
    assert done.returncode == 1 and "cleat doctor" in done.stderr


@pytest.mark.parametrize("content, expected", [
    ("libgone.so.1\n", "libgone.so.1: cannot open shared object file"),
    ("libm.so.6\n", "is not an OpenCL driver"),
    ("libpocl.so.2\r\n", "Unix line ends"),
    ("", "names no library"),
    ("{folder}/driver.icd\n", "does not load: {folder}/driver.icd: "),
    (f"{BUILD}/tests/doctor/libcrashing_driver.so\n", "loading that crashed (Aborted)"),
])
def test_a_broken_icd_file(tmp_path, content, expected):
    (tmp_path / "driver.icd").write_text(content.format(folder=tmp_path))
    working, complaints = examine(OCL_ICD_VENDORS=str(tmp_path))
    assert working == 0
    assert "driver.icd" in complaints and expected.format(folder=tmp_path) in complaints


def test_a_platform_with_no_device():
    _, complaints = examine(POCL_DEVICES="none")
    assert "'Portable Computing Language' has no device" in complaints and "POCL_DEVICES" in complaints


@pytest.mark.parametrize("platform, advice", [("Clover", "RUSTICL_ENABLE"), ("Other", "another device")])
def test_a_gpu_that_is_too_old(tmp_path, platform, advice):
    (tmp_path / "old.icd").write_text(f"{BUILD}/tests/doctor/libold_driver.so\n")
    (tmp_path / "pocl.icd").write_text("libpocl.so.2\n")
    machine = {"OCL_ICD_VENDORS": str(tmp_path), "OCL_ICD_FILENAMES": "", "OLD_PLATFORM": platform,
               "CLEAT_DEVICE": ""}
    cause = "'Old GPU' has OpenCL 1.1, and cleat needs OpenCL 1.2"

    by_default = cleat("sum", "--iota", 3, env=machine)
    assert by_default.returncode == 0 and by_default.stderr.count(cause) == 1
    on_the_gpu = cleat("sum", "--iota", 3, "--device", "gpu", env=machine)
    assert on_the_gpu.returncode != 0 and cause in on_the_gpu.stderr
    on_the_cpu = cleat("sum", "--iota", 3, "--device", "cpu", env=machine)
    assert on_the_cpu.returncode == 0 and cause not in on_the_cpu.stderr

    working, complaints = examine(**machine)
    assert working == 1
    assert cause in complaints and advice in complaints and "update that driver" not in complaints
