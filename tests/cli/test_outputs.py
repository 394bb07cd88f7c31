"""No command writes over an input, another output, or a file that is not its own."""
import json
import os
import shutil
import stat
import subprocess
import time
from pathlib import Path

import numpy
import pytest
from PIL import Image
from programs import CLEAT, cleat, output_of, run

KERNEL = """__kernel void twice(__global float* x) { x[get_global_id(0)] *= 2; }
__kernel void copy(__global const float* a, __global float* b, __global float* c) {
    b[get_global_id(0)] = c[get_global_id(0)] = a[get_global_id(0)];
}
"""
ANTS = "ants --ants 50 --size 64x48 --every 1"
TRAIN = "som train rows.csv --map 2x2 --epochs 1"
MODEL_FILES = ["best_units.csv", "codebook.npy", "components.png", "hits.png", "model.json", "u_matrix.png"]


def command(words):
    return cleat(*words.split())


def succeed(words):
    return output_of(CLEAT, *words.split())


def shell(line):
    return run("sh", "-c", line.replace("cleat", '"$0"'), CLEAT)


def contents(folder="."):
    return {str(path): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def originals(tmp_path_factory):
    folder = tmp_path_factory.mktemp("originals")
    (folder / "rows.csv").write_text("a,b\n1,2\n3,5\n8,1\n4,4\n")
    (folder / "k.cl").write_text(KERNEL)
    (folder / "outer.cl").write_text('#include "inner.h"\n' + KERNEL)
    (folder / "inner.h").write_text("# include <factor.h>\n")
    (folder / "factor.h").write_text("#define FACTOR 2\n")
    (folder / "job.nc").write_text("G0 X2 Y2 Z5\nG1 Z-1 F100\nG1 X8 Y6\n")
    (folder / "known.supp").write_text("# nothing\n")
    (folder / "prog").write_text("#!/bin/sh\ntouch ran\n")
    (folder / "prog").chmod(0o755)
    numpy.save(folder / "path.npy", [[2.0, 2, 2], [9, 9, 5]])
    numpy.save(folder / "x.npy", numpy.arange(4, dtype="f4"))
    world = Image.new("RGB", (64, 48), "white")
    world.paste("red", (8, 8, 16, 16))
    world.paste("lime", (40, 30, 48, 38))
    world.save(folder / "world.png")
    output_of(CLEAT, *TRAIN.split(), "--out", "map", "--esom", cwd=folder)
    return folder


@pytest.fixture(autouse=True)
def in_a_copy(originals, tmp_path, monkeypatch):
    shutil.copytree(originals, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


def assert_refused(act, status, cause):
    before = contents()
    done = act()
    assert (done.returncode, done.stdout) == (status, ""), done.stderr
    assert cause in done.stderr
    assert contents() == before


@pytest.mark.parametrize("link", [os.symlink, os.link])
@pytest.mark.parametrize("victim, words", [
    ("rows.csv", "som map map rows.csv --out link.csv"),
    ("map/model.json", "som map map rows.csv --out link.csv"),
    ("map/codebook.npy", "som map map rows.csv --out link.csv"),
    ("k.cl", "run k.cl --kernel twice --in x=x.npy --out x=link.npy"),
    ("factor.h", "run outer.cl --kernel twice --in x=x.npy --out x=link.npy"),
    ("x.npy", "run k.cl --kernel copy --in a=x.npy --out b=link.npy --out c=c.npy"),
    ("job.nc", "carve job.nc --tool ball:2 --out link.stl"),
    ("path.npy", "carve path.npy --grid 12x12x8 --tool sphere:4 --out link.npy"),
    ("world.png", "ants --world world.png --out link.png"),
    ("prog", "check --report link.json -- ./prog"),
    ("prog", "check --sarif link.sarif -- sh prog"),
    ("rows.csv", "check --report link.json -- ./prog --data=rows.csv"),
    ("known.supp", "check --suppressions known.supp --report link.json -- ./prog"),
    ("prog", "trace --out link.json -- ./prog"),
])
def test_an_input_is_kept_by_whatever_link_it_is_reached(victim, words, link):
    link(victim, next(word.split("=")[-1] for word in words.split() if "link." in word))
    assert_refused(lambda: command(words), 2, "would destroy an input")


@pytest.mark.parametrize("line", [
    "cleat som map map rows.csv --out rows.csv",
    "cleat som map map rows.csv --out map/../rows.csv",
    "cleat som map map - --out rows.csv < rows.csv",
    "cleat som map map /dev/stdin --out rows.csv < rows.csv",
    "cleat som map map rows.csv --out /dev/stdout >> rows.csv",
    "cat rows.csv | cleat som map map - --out /dev/stdin",
    "cleat check --report rows.csv -- ./prog < rows.csv",
    "PATH=$PWD:$PATH cleat check --report prog -- prog",
    "cleat som train map/best_units.csv --out map",
    "cleat som train - --out map < map/best_units.csv",
    f"cleat {TRAIN} --init map/codebook.npy --out map",
    f"cleat {TRAIN} --init map/map.wts --out map",
])
def test_an_input_is_kept_by_whatever_path_it_is_reached(line):
    assert_refused(lambda: shell(line), 2, "would destroy an input")


@pytest.mark.parametrize("line", [
    f"cleat {ANTS} --out z.png --stats z.png",
    f"cleat {ANTS} --gif here/z.gif --stats z.gif",
    f"cleat {ANTS} --out dangling --stats absent.png",
    f"cleat {ANTS} --frames new --out new/step-000000001.png",
    f"cleat {ANTS} --gif /dev/stdout --stats /dev/fd/1",
    f"cleat {ANTS} --gif /dev/fd/3 --stats /dev/stdout 3>&1",
    f"cleat {ANTS} --stats rows.csv >> rows.csv",
    "cleat carve job.nc --tool ball:2 --out a.stl --out ./a.stl",
    "cleat run k.cl --kernel copy --in a=x.npy --out b=b.npy --out c=here/b.npy",
    "cleat check --report r --sarif r -- ./prog",
])
def test_two_outputs_do_not_share_a_file(line):
    os.symlink(".", "here")
    os.symlink("absent.png", "dangling")
    assert_refused(lambda: shell(line), 2, "would both be written to")
    assert not Path("new").exists()


@pytest.mark.parametrize("source", ["x.npy", "- < x.npy"])
def test_a_kernel_updates_a_file_in_place(source):
    done = shell(f"cleat run k.cl --kernel twice --out x=x.npy --in x={source}")
    assert done.returncode == 0, done.stderr
    assert numpy.load("x.npy").tolist() == [0, 2, 4, 6]


def test_devices_pipes_and_descriptors_are_written_in_place():
    succeed(f"{ANTS} --steps 1 --out /dev/null --gif /dev/null --stats /dev/null")
    units = Path("map/best_units.csv").read_text()
    for line, expected in [("--out /dev/stdout > log", units),
                           ("--out /dev/stdout >> log", "old\n" + units),
                           ("--out /dev/fd/3 3>> log", "old\n" + units),
                           ("--out /dev/fd/3 > log 3>&1", units),
                           ("--out /proc/thread-self/fd/1 | cat > log", units),
                           ("--out fifo & cat fifo > log; wait $!", units)]:
        done = shell(f"echo old > log; rm -f fifo; mkfifo fifo; cleat som map map rows.csv {line}")
        assert (done.returncode, Path("log").read_text()) == (0, expected), line


@pytest.mark.parametrize("words, name, printed", [
    ("som map map rows.csv --out %s", "units.csv", "4 rows: quantization error"),
    (f"{ANTS} --steps 1 --out %s", "last.png", "50 ants"),
    (f"{ANTS} --steps 1 --gif %s --stats /dev/stderr", "all.gif", "step,"),
    ("mandelbrot --size 8x8 --out %s", "set.png", "inside"),
    ("carve job.nc --tool ball:2 --out %s", "part.stl", "removed"),
    ("run talk.cl --in x=x.npy --out x=%s", "y.npy", "from the kernel"),
    ("run talk.cl --check --in x=x.npy --out x=%s", "y.npy", "from the kernel"),
])
def test_a_file_has_standard_output_to_itself(words, name, printed):
    Path("talk.cl").write_text('__kernel void talk(__global float* x) { printf("from the kernel\\n"); }')
    succeed(words % name)
    os.symlink("/dev/stdout", f"stdout-{name}")  # some outputs need an extension
    done = subprocess.run([CLEAT, *(words % f"stdout-{name}").split()], capture_output=True)
    assert (done.returncode, done.stdout) == (0, Path(name).read_bytes()), done.stderr
    assert printed in done.stderr.decode()


@pytest.mark.parametrize("words", ["check --report", "check --sarif", "trace --out", "compare --report"])
def test_a_programs_output_stays_before_a_report_on_standard_output(words):
    done = cleat(*words.split(), "/dev/stdout", "--", CLEAT, "sum", "--iota", 100)
    own, report = done.stdout.split("\n", 1)
    assert (done.returncode, own) == (0, "5050") and json.JSONDecoder().raw_decode(report)[0]


@pytest.mark.parametrize("line", ["/dev/stdout --json", "/dev/stderr --json 2>&1"])
def test_json_stays_after_a_file_on_standard_output(line):
    done = shell(f"cleat som map map rows.csv --out {line}")
    units = Path("map/best_units.csv").read_text()
    assert done.returncode == 0 and done.stdout.startswith(units)
    assert json.loads(done.stdout.removeprefix(units))["count"] == 4


def test_a_summary_that_finds_standard_error_closed_is_no_failure():
    done = shell("cleat som map map rows.csv --out /dev/stdout 2>&-")
    assert (done.returncode, done.stdout) == (0, Path("map/best_units.csv").read_text())


def test_the_summary_stays_on_standard_output_beside_another_stream():
    assert shell("cleat som map map rows.csv --out /dev/null > /dev/null").stderr == ""
    done = command("som map map rows.csv --out /dev/stderr --json")
    assert json.loads(done.stdout)["count"] == 4 and done.stderr == Path("map/best_units.csv").read_text()


def test_the_descriptors_of_another_process_are_written_in_place():
    units = Path("map/best_units.csv").read_text()
    Path("log").write_text("old\n")
    with open("log", "a") as log, subprocess.Popen(["cat"], stdin=subprocess.PIPE, stdout=log) as other:
        for descriptor in [1, 0]:
            succeed(f"som map map rows.csv --out /proc/{other.pid}/fd/{descriptor}")
    assert Path("log").read_text() == "old\n" + 2 * units


@pytest.mark.parametrize("words", ["check --report", "trace --out"])
def test_a_program_may_name_more_files_than_can_be_open(words):
    os.mkdir("many")
    for number in range(300):
        Path("many", str(number)).touch()
    line = f"ulimit -n 200; cleat {words} %s -- ./prog many/*"
    done = shell(line % "report.json")
    assert done.returncode == 4 and Path("ran").exists(), done.stderr  # it makes no OpenCL call
    assert_refused(lambda: shell(line % "many/299"), 2, "would destroy an input")


def test_a_report_does_not_replace_what_the_program_was_told_to_write():
    done = cleat("check", "--report", "r.json", "--", "cp", "rows.csv", "./r.json")
    assert done.returncode == 2 and "'r.json' is the same file as './r.json'" in done.stderr
    assert Path("r.json").read_text() == Path("rows.csv").read_text()


def test_a_link_to_an_output_stays_a_link():
    os.symlink("units.csv", "link.csv")
    for _ in range(2):
        succeed("som map map rows.csv --out link.csv")
        assert Path("link.csv").is_symlink() and Path("units.csv").read_text().startswith("row,column")


@pytest.mark.parametrize("words", [f"{TRAIN} --esom --out new/map",
                                   "som map map rows.csv --out new/units.csv",
                                   f"{ANTS} --steps 1 --frames new/frames --gif new/all.gif"])
def test_a_replaced_output_keeps_its_mode_and_owner(words):
    owner = (1234, 5678) if os.getuid() == 0 else (os.getuid(), max([os.getgid(), *os.getgroups()]))
    os.mkdir("new")
    succeed(words)
    modes = {path: (0o600, 0o664)[index % 2] for index, path in enumerate(contents("new"))}
    for path, mode in modes.items():
        os.chmod(path, mode)
        os.chown(path, *owner)
    succeed(words)
    assert {(os.stat(path).st_uid, os.stat(path).st_gid) for path in modes} == {owner}
    assert modes and {path: stat.S_IMODE(os.stat(path).st_mode) for path in contents("new")} == modes


@pytest.mark.parametrize("name, source", [
    ("model.json", None), ("checkpoint", None), ("codebook.npy", "x.npy"), ("hits.png", "world.png"),
    ("best_units.csv", "rows.csv"), ("map.wts", None)])
def test_a_training_keeps_the_files_of_others(name, source):
    os.mkdir("theirs")
    for folder in ["theirs"] if name == "codebook.npy" else ["theirs", "map"]:
        Path(folder, name).write_bytes(Path(source).read_bytes() if source else b'{"version": 1}\n')
        assert_refused(lambda: command(f"{TRAIN} --esom --restart --out {folder}"), 1,
                       f"'{folder}/{name}' would be replaced, and it is not a file that this command wrote")


def test_links_and_pictures_of_others_in_a_folder_are_kept():
    os.rename("map/hits.png", "kept.png")
    os.symlink("../kept.png", "map/hits.png")
    assert_refused(lambda: command(f"{TRAIN} --out map"), 1, "a link to another file")
    os.mkdir("frames")
    shutil.copy("world.png", "frames/step-000000007.png")
    assert_refused(lambda: command(f"{ANTS} --steps 1 --frames frames"), 1, "not a file that this")


def test_no_file_of_an_earlier_training_stays():
    Path("map/notes.txt").write_text("mine")
    Path("map/.cleat-0123456789abcdef.part").write_text("of a killed run")
    succeed(f"{TRAIN} --out map")
    assert sorted(os.listdir("map")) == sorted([*MODEL_FILES, "notes.txt"])
    Path("map/map.wts").write_text("%2 2\n%2\n1 2\n3 4\n5 6\n7 8\n")
    succeed(f"{TRAIN} --out map")
    assert Path("map/map.wts").read_text().endswith("7 8\n")


def test_no_frame_of_an_earlier_run_stays():
    succeed(f"{ANTS} --steps 3 --frames frames")
    shutil.copy("world.png", "frames/step-one.png")
    succeed(f"{ANTS} --steps 1 --frames frames --stats frames/food.csv")
    assert sorted(os.listdir("frames")) == ["food.csv", "step-000000000.png", "step-000000001.png",
                                            "step-one.png"]


@pytest.mark.parametrize("endless, short, sign", [
    ("som train rows.csv --map 2x2 --epochs 4e9 --out busy", f"{TRAIN} --restart --out alias", "checkpoint"),
    ("ants --ants 50 --size 64x48 --steps 1e15 --every 1e15 --frames busy",
     f"{ANTS} --steps 1 --frames alias", "step-000000000.png")])
def test_a_folder_takes_one_run_at_a_time(endless, short, sign):
    os.symlink("busy", "alias")
    with subprocess.Popen([CLEAT, *endless.split()]) as first:
        try:
            while first.poll() is None and not Path("busy", sign).exists():
                time.sleep(0.01)
            second = command(short)
        finally:
            first.kill()
    assert second.returncode == 1 and "another run is writing to the folder 'alias'" in second.stderr
    succeed(short)
