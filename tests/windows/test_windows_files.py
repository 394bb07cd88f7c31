"""Paths, pipes, numbers, open files and Ctrl-C behave as users of Windows expect."""
import contextlib
import os
import struct
import subprocess
import time
from pathlib import Path

import numpy
import pytest
from programs import CLEAT, cleat, cleat_json, output_of, run
from wine import HELPERS, PREFIX, on_drive

TRAIN = ["som", "train", "rows.csv", "--map", "2x2"]
ENDED_BY_CTRL_C = "C000013A"


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("rows.csv").write_text("a,b\n1,2\n3,5\n8,1\n4,4\n")
    Path("twice.cl").write_text("__kernel void twice(__global long* x) { x[get_global_id(0)] *= 2; }")
    numpy.save("x.npy", [1, 2**40])


def twice(source, target):
    return cleat("run", "twice.cl", "--in", f"x={source}", "--out", f"x={target}")


def in_cmd(line):
    return run("wine", "cmd", "/c", line.replace("cleat", on_drive(f"{CLEAT}.exe")))


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@contextlib.contextmanager
def held_open(path):
    with subprocess.Popen(["wine", HELPERS / "hold_open.exe", path], stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE) as holder:
        assert holder.stdout.readline().strip() == b"open"
        yield


@contextlib.contextmanager
def started(words, sign):
    """Yields once the file `sign` exists. The command is interrupted when the job's input is closed."""
    line = f'"{on_drive(CLEAT)}.exe" {words}'
    with subprocess.Popen(["wine", HELPERS / "press_ctrl_c.exe", line], text=True,
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as job:
        deadline = time.monotonic() + 200
        while not Path(sign).exists():
            assert time.monotonic() < deadline, job.communicate()
            time.sleep(0.01)
        yield job


@pytest.fixture(params=["drive", "network", "relative"])
def named(request, tmp_path):
    """Gives the name that a user of Windows would type for a file of the current folder."""
    if request.param == "network":
        share = PREFIX / "dosdevices" / "unc" / "server" / tmp_path.name
        share.parent.mkdir(parents=True, exist_ok=True)
        share.unlink(missing_ok=True)
        share.symlink_to(tmp_path)
    starts = {"drive": on_drive(tmp_path), "network": rf"\\server\{tmp_path.name}", "relative": "."}
    start = starts[request.param]
    return lambda name: f"{start}/{name}".replace("/", "\\")


def test_names_beyond_ascii(named):
    folder = Path("Díly 部品 🔩")
    folder.mkdir()
    (folder / "čísla.csv").write_text("Částka;重さ 🔩\n1;10\n2;20\n3;5\n")
    table = named(folder / "čísla.csv")
    assert output_of(CLEAT, "dot", table, table, "--column", "ČÁSTKA", "--column", "重さ 🔩") == "65\n"
    assert f"'{named('není.csv')}': No such file" in cleat("sum", named("není.csv")).stderr

    output_of(CLEAT, "som", "train", table, "--map", "2x2", "--out", named(folder / "nová/карта"))
    output_of(CLEAT, "som", "map", named(folder / "nová/карта"), table, "--out", named(folder / "ü.csv"))
    assert (folder / "ü.csv").read_text() == (folder / "nová/карта/best_units.csv").read_text()

    (folder / "deska.nc").write_text("G0 X2 Y2 Z5\nM98 P12\nM2\n")
    (folder / "O0012.NC").write_text("O0012\nG1 Z-1 F100\nG1 X8 Y6\nM99\n")
    output_of(CLEAT, "carve", named(folder / "deska.nc"), "--tool", "ball:2",
              "--out", named(folder / "díl.png"))
    assert (folder / "díl.png").read_bytes().startswith(b"\x89PNG")


def test_a_kernel_finds_its_header(named):
    os.mkdir("jádra")
    Path("jádra/factor.h").write_text("#define FACTOR 3\r\n")
    Path("jádra/k.cl").write_text('#include "factor.h"\r\n'
                                  '__kernel void k(__global long* x) { *x *= FACTOR; }')
    words = ["run", named("jádra/k.cl"), "--range", 1, "--in", f"x={named('x.npy')}", "--out"]
    output_of(CLEAT, *words, f"x={named('y.npy')}")
    assert numpy.load("y.npy").tolist() == [3, 2**40]
    os.link("jádra/factor.h", "header.npy")
    assert "would destroy an input" in cleat(*words, "x=header.npy").stderr


def test_bytes_pass_through_pipes_unchanged():
    special = b"\r\n\x1a\n" * 4  # line ends and Ctrl-Z
    assert cleat("sum", "-", "--dtype", "u1", stdin=special).stdout == f"{sum(special)}\n"
    Path("special").write_bytes(special)
    assert in_cmd("cleat sum - --dtype u1 < special").stdout == f"{sum(special)}\n"
    ants = "ants --ants 50 --size 64x48 --steps 1 --out".split()
    summary = output_of(CLEAT, *ants, "ants.png")
    piped = subprocess.run([CLEAT, *ants, "/dev/stdout"], capture_output=True, check=True)
    assert piped.stdout == Path("ants.png").read_bytes()
    assert piped.stderr.decode().split()[:2] == summary.split()[:2]


def test_a_file_has_standard_output_to_itself():
    output_of(CLEAT, *TRAIN, "--out", "map")
    done = in_cmd("cleat som map map rows.csv --out /dev/stdout > units.csv")
    assert Path("units.csv").read_bytes() == Path("map/best_units.csv").read_bytes()
    assert done.stderr.startswith("4 rows: quantization error")


def test_the_null_device_takes_outputs():
    before = contents()
    output_of(CLEAT, *"ants --ants 50 --size 64x48 --steps 1 --out NUL --stats nul".split())
    assert contents() == before


def test_sizes_and_numbers_beyond_32_bits():
    with open("big", "wb") as file:
        file.seek(2**32 + 8)
        file.write(struct.pack("<q", 2**62 + 1))
    result = cleat_json("sum", "big", "--dtype", "int64")
    assert (result["count"], result["sum"]) == (2**29 + 2, 2**62 + 1)
    Path("set.cl").write_text("__kernel void set(__global long* x, long a, ulong b) { x[0] = a; x[1] = b; }")
    output_of(CLEAT, "run", "set.cl", "--set", f"a={-2**62 - 1}", "--set", f"b={2**63 - 1}", "--range", 1,
              "--length", "x=2", "--out", "x=x.npy", "--memory-limit", "5G")
    assert numpy.load("x.npy").tolist() == [-2**62 - 1, 2**63 - 1]


def test_long_doubles_of_both_systems():
    assert cleat("sum", "-", "--dtype", "longdouble", stdin=struct.pack("<2d", 1, 2.5)).stdout == "3.5\n"
    numpy.save("linux.npy", numpy.array([2**63 + 1, -2**63], numpy.longdouble))
    assert cleat("sum", "linux.npy").stdout == "1\n"


@pytest.mark.parametrize("words", [["run", "twice.cl", "--in", "x=x.npy", "--out", "x=map/codebook.npy"],
                                   [*TRAIN, "--restart", "--out", "map"]])
def test_an_output_that_is_open_elsewhere_is_refused_and_kept(words):
    output_of(CLEAT, *TRAIN, "--out", "map")
    before = contents()
    with held_open("map/codebook.npy"):
        done = cleat(*words)
    assert done.returncode == 1 and "codebook.npy': another program has it open" in done.stderr
    assert contents() == before
    output_of(CLEAT, *words)


def test_an_output_that_is_opened_during_the_work_is_kept():
    numpy.save("y.npy", [7])
    before = contents()
    with subprocess.Popen([CLEAT, "run", "twice.cl", "--in", "x=-", "--out", "x=y.npy"],
                          stdin=subprocess.PIPE, stderr=subprocess.PIPE) as job:
        job.stdin.write(b"1\n" * 2**21)  # more than a pipe holds, so the work has begun when this returns
        with held_open("y.npy"):
            messages = job.communicate()[1].decode()
    assert job.returncode == 1 and "'y.npy': another program has it open" in messages
    assert contents() == before


def test_an_input_that_is_open_elsewhere_is_read():
    with held_open("rows.csv"):
        assert cleat("sum", "rows.csv", "--column", "a").stdout == "16\n"


def test_an_input_is_updated_in_place(named):
    names = contents().keys()
    assert twice("x.npy", named("x.npy")).returncode == 0
    assert in_cmd("cleat run twice.cl --in x=x.npy --out x=x.npy").returncode == 0
    assert numpy.load("x.npy").tolist() == [4, 2**42] and contents().keys() == names


@pytest.mark.parametrize("line, cause", [
    ("cleat som map map rows.csv --out ROWS.CSV", "would destroy an input"),
    (r"cleat som map map rows.csv --out \\.\%CD%\rows.csv", "would destroy an input"),
    ("cleat som map map - --out rows.csv < rows.csv", "'rows.csv'"),
    ("cleat som map map rows.csv --out /dev/stdout >> rows.csv", "would destroy an input"),
    (r"cleat carve job.nc --tool ball:2 --out part.stl --out .\PART.stl", "would both be written to"),
    ("cleat som train rows.csv --map 2x2 --out theirs", "not a file that this command wrote")])
def test_no_other_spelling_destroys_a_file(line, cause):
    output_of(CLEAT, *TRAIN, "--out", "map")
    Path("job.nc").write_text("G0 X2 Y2 Z5\nG1 Z-1 F100\nG1 X8 Y6\n")
    os.mkdir("theirs")
    Path("theirs/Model.JSON").write_text("mine")
    before = contents()
    assert cause in in_cmd(line).stderr
    assert contents() == before


def test_the_cache_is_in_local_app_data():
    done = in_cmd(rf"set CLEAT_CACHE_DIR=& set LOCALAPPDATA={on_drive(Path.cwd())}\Jiří& cleat sum --iota 3")
    assert done.stdout == "6\n" and len(os.listdir("Jiří/cleat/programs")) > 0


def test_ctrl_c_stops_a_training_that_has_its_folder_to_itself():
    with started(" ".join(TRAIN) + " --epochs 4e9 --out map", "map/checkpoint") as job:
        assert "another run is writing to the folder" in cleat(*TRAIN, "--restart", "--out", "MAP").stderr
        status, messages = job.communicate()
    assert "interrupted: the same command goes on" in messages
    assert status == ENDED_BY_CTRL_C and os.listdir("map") == ["checkpoint"]
    assert "unfinished training" in cleat(*TRAIN, "--out", "map").stderr
    output_of(CLEAT, *TRAIN, "--restart", "--out", "map")


def test_ctrl_c_leaves_no_unfinished_file():
    before = contents()
    words = "ants --ants 50 --size 64x48 --steps 1e15 --every 1e15 --frames frames --stats food.csv"
    with started(words, "frames/step-000000000.png") as job:
        assert len(list(Path().glob(".cleat-*.part"))) == 1
        assert job.communicate()[0] == ENDED_BY_CTRL_C
    assert contents().keys() == {*before, Path("frames/step-000000000.png")}
