"""Each of Windows' forms of a path works for every input and output, or else the error names the cause."""
import os
from pathlib import Path

import numpy
import pytest
from programs import CLEAT, cleat, output_of
from wine import PREFIX, on_drive

INPUTS = {"rows.csv": "a,b\n1,2\n3,5\n8,1\n4,4\n",
          "k.cl": '#include "factor.h"\n__kernel void k(__global long* x) { x[get_global_id(0)] *= FACTOR; }',
          "factor.h": "#define FACTOR 3\n",
          "x.txt": "1\n2\n",
          "job.nc": "G0 X2 Y2 Z5\nM98 P12\nM2\n",
          "O0012.nc": "O0012\nG1 Z-1 F100\nG1 X8 Y6\nM99\n"}
ANTS = "ants --ants 50 --size 64x48 --every 1"
LONG = "/".join(["x" * 100] * 3)


def write_inputs(folder):
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in INPUTS.items():
        (folder / name).write_text(text)


def words_of(line, start):
    return [word.replace("@", start) for word in line.split()]


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def other_drive(tmp_path):
    drive = PREFIX / "dosdevices" / "r:"
    drive.unlink(missing_ok=True)
    drive.symlink_to(tmp_path / "other")
    yield
    drive.unlink()


@pytest.mark.parametrize("folder, start", [
    ("other", "R:"),
    (".", "Z:"),
    ("sub", "\\\\?\\{here}\\sub\\"),
    (LONG, LONG + "/"),
    (LONG, "\\\\?\\{here}\\" + LONG.replace("/", "\\") + "\\"),
], ids=["other drive", "own drive", "verbatim", "long", "long verbatim"])
def test_every_command_takes_the_form(folder, start, request, tmp_path):
    folder = Path(folder)
    write_inputs(folder)
    if start == "R:":
        request.getfixturevalue("other_drive")

    def words(line):
        return words_of(line, start.format(here=on_drive(tmp_path)))

    def succeed(line):
        return output_of(CLEAT, *words(line))

    assert succeed("sum @x.txt") == "3\n"
    succeed("run @k.cl --in x=@x.txt --out x=@y.npy")
    succeed("run @k.cl --in x=@y.npy --out x=@y.npy")
    assert numpy.load(folder / "y.npy").tolist() == [9, 18]
    os.link(folder / "factor.h", folder / "header.npy")
    assert "would destroy an input" in cleat(*words("run @k.cl --in x=@x.txt --out x=@header.npy")).stderr

    succeed("carve @job.nc --tool ball:2 --out @part.png")
    assert (folder / "part.png").read_bytes().startswith(b"\x89PNG")

    succeed(r"som train @rows.csv --map 2x2 --out @new\map --esom")
    succeed(r"som train @rows.csv --map 2x2 --out @new\map")
    succeed(r"som map @new\map @rows.csv --out @units.csv")
    assert (folder / "units.csv").read_text() == (folder / "new/map/best_units.csv").read_text()
    assert not (folder / "new/map/checkpoint").exists()

    succeed(f"{ANTS} --steps 2 --frames @frames")
    succeed(f"{ANTS} --steps 1 --frames @frames\\")
    assert len(os.listdir(folder / "frames")) == 2

    assert cleat(*words(r"som train @absent.csv --out @unused\map")).returncode == 1
    assert not (folder / "unused").exists() and not list(Path().rglob(".cleat-*"))


@pytest.mark.parametrize("start, cause", [
    ("Q:\\", "there is no such drive"),
    ("Q:", "there is no such drive"),
    ("\\\\?\\Q:\\", "there is no such drive"),
    ("x" * 255, "at most 255 characters"),
    ("a?", "not a valid name"),
], ids=["no drive", "no drive, relative", "no drive, verbatim", "long name", "bad letter"])
def test_a_path_that_cannot_be_is_refused_with_its_cause(start, cause):
    write_inputs(Path())
    for line in ["sum @x.txt",
                 "run @k.cl --in x=x.txt",
                 "run k.cl --in x=x.txt --out x=@y.npy",
                 "carve @job.nc --tool ball:2",
                 "carve job.nc --tool ball:2 --out @part.stl",
                 r"som train rows.csv --out @new\map",
                 "som map @map rows.csv",
                 f"{ANTS} --frames @frames",
                 f"{ANTS} --gif @all.gif"]:
        done = cleat(*words_of(line, start))
        assert done.returncode == 1 and done.stderr.startswith("error: "), line
        assert f"'{start}" in done.stderr and cause in done.stderr, line
    assert sorted(os.listdir()) == sorted(INPUTS)


@pytest.mark.parametrize("line", ["som train rows.csv --out NUL", f"{ANTS} --frames nul"])
def test_a_device_is_no_folder(line):
    write_inputs(Path())
    done = cleat(*line.split())
    assert done.returncode == 1 and done.stderr.startswith("error: cannot make the folder")
    assert "the name of a device" in done.stderr
