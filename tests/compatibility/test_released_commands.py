"""Every command and flag of the release, with its exit statuses and JSON keys."""
import re
from numbers import Real
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from released import assert_holds, json_of, run_line

COMPUTE = "--device 0 --memory-limit 64M"
ORDERS = "--skip-lines 1 --delimiter semicolon --decimal comma --header --totals skip"
SHARES = [{"name": str, "count": int}, ...]
RULES = """access-mode api-error argument-type barrier-divergence build-failure data-race host-overflow leak
    long-kernel misaligned-access out-of-bounds queue-backlog tiny-launch transfer-race uninitialized-read
    use-after-release""".split()


def test_sum():
    assert_holds(json_of(f"sum orders.csv --column price {ORDERS} {COMPUTE}"),
                 {"count": 2, "sum": 1.75, "devices": SHARES})
    assert json_of("sum --iota 1e3")["sum"] == 500500
    assert json_of("sum - --dtype '>i2'", stdin=b"\x01\x00\xff\xff")["sum"] == 255
    assert json_of("sum - --no-header", stdin=b"18446744073709551617\n1\n")["sum"] == 2**64 + 2
    assert json_of("sum - --no-header", stdin=b"inf\n1\n")["sum"] == "inf"


def test_dot():
    assert_holds(json_of(f"dot orders.csv orders.csv --column price --column 3 {ORDERS} {COMPUTE}"),
                 {"count": 2, "dot": 4.5, "devices": SHARES})
    Path("raw").write_bytes(bytes([1, 2]))
    assert json_of("dot raw raw --dtype uint8")["dot"] == 5
    assert json_of("dot - path.csv --column 1 --column 1 --no-header --skip-lines 1",
                   stdin=b"x\n1\n2\n")["dot"] == 18


def test_run():
    result = json_of(f"run scale.cl --kernel scale --in x=orders.csv --column quantity {ORDERS} "
                     f"--out y=y.npy --length y=1,2 --local spare=1 --set line=2,1 --range 2 --group 1 "
                     f"-D EXTRA=10 {COMPUTE}")
    assert_holds(result, {"kernel": "scale", "device": str, "range": [2], "seconds": Real})
    assert np.load("y.npy").tolist() == [[19, 15]]

    twice = "run scale.cl --kernel twice -D EXTRA"
    run_line(f"{twice} --in x=y.npy --out x=y.npy --time")
    assert np.load("y.npy").tolist() == [[38, 30]]
    run_line(f"{twice} --in x=- --dtype uint8 --out x=y.npy --check", stdin=bytes([3]))
    assert np.load("y.npy").tolist() == [6]
    run_line(f"{twice} --in x=- --no-header --out x=y.npy", stdin=b"4\n")
    assert np.load("y.npy").tolist() == [8]


def test_devices():
    texts = "name kind vendor platform version driver_version"
    numbers = """index compute_units clock_mhz memory max_buffer max_constant_buffer local_memory
        max_group_size"""
    device = (dict.fromkeys(texts.split(), str) | dict.fromkeys(numbers.split(), int) |
              dict.fromkeys(["has_doubles", "shares_host_memory", "has_watchdog"], bool))
    assert_holds(json_of("devices"), {"devices": [device, ...]})


def test_doctor():
    finding = {"status": str, "topic": str, "message": str, "help": str}
    assert_holds(json_of("doctor"), {"working_devices": int, "findings": [finding, ...]})


def test_explain():
    listed, explained = run_line("explain").stdout, run_line("explain --all").stdout
    assert set(RULES) <= set(re.findall(r"^\S+", listed, re.MULTILINE)) and len(explained) > len(listed)
    assert "leak" in run_line("explain leak").stdout
    assert run_line("explain -30").stdout == run_line("explain CL_INVALID_VALUE").stdout


def test_som():
    table = "--delimiter comma --decimal point --header --skip-lines 0 --totals keep"
    errors = {"count": 24, "quantization_error": Real, "topographic_error": Real}
    train = (f"som train rows.csv --out new --label name --ignore note --map 4x3 --hexagonal --toroidal "
             f"--epochs 2 --init pca --seed 2 --neighbourhood bubble --start-radius 2 --end-radius 1 "
             f"--schedule exponential --scale range --esom --restart {table} {COMPUTE}")
    assert_holds(json_of(train), errors | {"epoch_seconds": [Real, Real]})
    assert {path.name for path in Path("new").iterdir()} >= {path.name for path in Path("model").iterdir()}
    assert_holds(json_of(f"som map new rows.csv --label name --ignore note {table} {COMPUTE}"),
                 errors | {"best_units": [[int, int]] * 24})

    rows = b"1,2\n3,4\n"
    run_line("som train - --no-header --out plain --map 1x2 --init random --neighbourhood gaussian "
             "--schedule linear --scale none", stdin=rows)
    run_line("som map plain - --no-header --out places.csv", stdin=rows)
    assert Path("places.csv").read_text().startswith("row,column,distance\n")


def test_carve():
    job = ("carve slot.nc --tool T1=flat:2,flute=5 --tool ball:1 --stock=0,0,-3,10,10,0 --spacing 0.1 "
           "--work-offset G55=0,0,0 --block-delete --rapid 1000")
    result = json_of(f"{job} --out part.stl --out part.png --out part.npy {COMPUTE}")
    assert_holds(result, {"removed_volume": pytest.approx(20.9, abs=0.1), "machining_seconds": Real,
                          "collisions": [{"line": 6, "kind": "rapid", "depth": pytest.approx(1)}],
                          "stock": [0, 0, -3, 10, 10, 0], "cells": [100, 100]})
    assert np.load("part.npy").shape == Image.open("part.png").size == (100, 100)
    assert Path("part.stl").stat().st_size % 50 == 84 % 50
    run_line(f"{job} --fail-on-collision", status=1)
    run_line(f"{job} --fail-on-collision --until 5")

    grid = "--grid 10x5x5 --origin=0,0,0 --tool sphere:2"
    points = {"cut_points": 37, "grid_points": 250, "path_points": 2}
    assert_holds(json_of(f"carve path.csv {grid} --out cut.npy --header --delimiter , --decimal point "
                         f"--totals keep"), points)
    assert np.load("cut.npy").sum() == 37
    assert_holds(json_of(f"carve path.csv {grid} --no-header --skip-lines 1"), points)


def test_ants():
    result = json_of("ants --ants 100 --steps 4 --seed 3 --world maze --size 128x96 --no-pheromones "
                     "--every 2 --out last.png --frames frames --gif loop.gif --stats food.csv "
                     f"--picture-size 64x48 {COMPUTE}")
    assert_holds(result, {"ants": 100, "steps": 4, "food_delivered": 0, "food_carried": 0, "food_left": int,
                          "state_hash": str, "device": str, "steps_per_second": Real})
    for picture in ("last.png", "frames/step-000000002.png", "loop.gif"):
        assert Image.open(picture).size == (64, 48)
    assert Path("food.csv").read_text().startswith("step,food_left,food_carried,food_delivered\n")


def test_mandelbrot():
    result = json_of("mandelbrot --size 8x4 --center=-0.1,0 --width 0.25 --iterations 50 --samples 1 "
                     f"--method float --out set.png --compare {COMPUTE}")
    assert_holds(result, {
        "inside": 32, "size": "8x4", "center": "-0.1,0.0", "width": 0.25, "iterations": 50,
        "method": "float", "seconds": Real,
        "devices": [{"name": str, "share": 1, "launches": int, "longest_launch_seconds": Real}],
        "comparison": [{"name": str, "method": str, "inside": 32, "seconds": Real, "speedup": Real}, ...]})
    assert Image.open("set.png").size == (8, 4)
    assert json_of("mandelbrot --size 4x4 --view=3,4,3,4")["inside"] == 0


@pytest.mark.parametrize("line, status", [
    ("--version", 0), ("--help", 0), ("sum -h", 0),
    ("sum absent.csv", 1), ("sum --iota 3 --device absent", 1), ("check -- ./absent", 1),
    ("ants --window", 1), ("mandelbrot --window", 1),
    ("absent", 2), ("sum --absent", 2), ("dot orders.csv", 2), ("explain absent", 2),
    ("check -- true", 4), ("trace -- true", 4),
])
def test_exit_status(line, status):
    run_line(line, status, env={"DISPLAY": "", "SDL_VIDEODRIVER": "x11"})
