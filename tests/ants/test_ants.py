"""cleat ants without a window: results, recordings and messages."""
import csv

import numpy
import pytest
from PIL import Image, ImageDraw
from programs import cleat, cleat_json

SMALL = ["--size", "160x90", "--ants", 1000]


def drawn_world(path, nest="red", mode="RGB", divided=False):
    picture = Image.new("RGBA", (100, 60), (0, 0, 0, 0) if mode == "RGBA" else "white")
    pen = ImageDraw.Draw(picture)
    pen.rectangle((10, 25, 19, 34), nest)
    pen.rectangle((80, 25, 89, 34), "green")
    pen.rectangle((48, 0 if divided else 15, 52, 59 if divided else 45), "black")
    picture.convert("RGB" if mode == "P" else mode).convert(mode).save(path)
    return path


def test_the_default_colony_brings_food_home():
    result = cleat_json("ants")
    assert (result["ants"], result["steps"]) == (20000, 3000)
    assert result["food_delivered"] > 20000


def test_the_state_depends_on_the_seed_and_not_on_the_threads():
    def state(seed, threads):
        result = cleat_json("ants", *SMALL, "--steps", 400, "--seed", seed,
                            env={"POCL_MAX_PTHREAD_COUNT": threads})
        return result["state_hash"], result["food_delivered"]

    assert state(1, "1") == state(1, "5") != state(2, "1")


def test_recordings_show_the_same_moments_and_change_nothing(tmp_path):
    result = cleat_json("ants", *SMALL, "--steps", 250, "--every", 100, "--frames", "a/frames",
                        "--gif", "a.gif", "--stats", "a.csv", "--out", "a.png", cwd=tmp_path)
    assert result["state_hash"] == cleat_json("ants", *SMALL, "--steps", 250)["state_hash"]

    table = csv.DictReader((tmp_path / "a.csv").read_text().splitlines())
    rows = [{key: int(value) for key, value in row.items()} for row in table]
    assert [row.pop("step") for row in rows] == [0, 100, 200, 250]
    assert len({sum(row.values()) for row in rows}) == 1
    assert rows[-1].items() <= result.items()

    frames = [numpy.asarray(Image.open(path), int) for path in sorted((tmp_path / "a/frames").iterdir())]
    assert (frames[-1] == numpy.asarray(Image.open(tmp_path / "a.png"))).all()
    animation = Image.open(tmp_path / "a.gif")
    assert (animation.n_frames, animation.size, animation.info["loop"]) == (4, (160, 90), 0)
    for index in range(4):
        animation.seek(index)
        errors = [abs(numpy.asarray(animation.convert("RGB")) - frame).mean() for frame in frames]
        assert numpy.argmin(errors) == index and min(errors) < 6


@pytest.mark.parametrize("mode", ["RGB", "RGBA", "P"])
def test_a_drawn_world(tmp_path, mode):
    world = drawn_world(tmp_path / "w.png", mode=mode)
    result = cleat_json("ants", "--world", world, "--ants", 300, "--steps", 600)
    assert result["food_delivered"] > 0
    assert result["food_delivered"] + result["food_carried"] + result["food_left"] == 100 * 63


def test_food_out_of_reach_gets_a_warning(tmp_path):
    world = drawn_world(tmp_path / "w.png", divided=True)
    done = cleat("ants", "--world", world, "--ants", 100, "--steps", 300)
    assert done.returncode == 0 and "food: 0 delivered, 0 carried" in done.stdout
    assert "warning: no food can be reached" in done.stderr


@pytest.mark.parametrize("arguments, status, message", [
    (["--size", "big"], 2, "'big' is not a size such as"),
    (["--size", "8x600"], 2, "a world cannot be 8 x 600 cells"),
    (["--picture-size", "0x5"], 2, "a picture cannot be 0 x 5"),
    (["--ants", "0"], 2, "--ants: 0 is not from 1 to"),
    (["--steps", "-1"], 2, "'-1' is not a whole number"),
    (["--every", "0"], 2, "--every: 0 is not from 1"),
    (["--world", "moon"], 2, "choose from meadow, maze, bridge"),
    (["--world", "nestless.png", "--size", "64x64"], 2, "a cell for each of its pixels"),
    (["--window", "--gif", "a.gif"], 2, "excludes"),
    (["--world", "absent.png"], 1, "cannot open 'absent.png'"),
    (["--world", "text.png"], 1, "'text.png' is not a PNG file"),
    (["--world", "nestless.png"], 1, "the world has no nest"),
    (["--steps", "1e12", "--out", "absent/a.png"], 1, "cannot write 'absent/a.png'"),
    (["--memory-limit", "1M"], 1, "memory limit"),
])
def test_bad_input_is_named(tmp_path, arguments, status, message):
    drawn_world(tmp_path / "nestless.png", nest="white")
    (tmp_path / "text.png").write_text("a picture")
    done = cleat("ants", *arguments, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (status, "")
    assert message in done.stderr
