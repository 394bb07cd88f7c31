"""A sphere through a grid of points, against whole-number arithmetic."""
import numpy as np
import pytest

from programs import cleat, cleat_json

SHAPE = (37, 29, 45)


def exact_grid(path, radius, step=1, shape=SHAPE):
    """The cut points, for a path and a radius in units of which `step` lie between grid points."""
    path = np.array(path, dtype=object if np.abs(path).max() > 10_000 else np.int64)
    points = (np.indices(shape).transpose(1, 2, 3, 0) * step).astype(path.dtype)
    cut = np.zeros(shape, bool)
    for start, end in zip(path, np.vstack([path[1:], path[-1:]])):
        offset, move = points - start, end - start
        excess, along, length = (offset * offset).sum(-1) - radius**2, (offset * move).sum(-1), move @ move
        cut |= (excess <= 0) | ((along > 0) & (along < length) & (excess * length <= along * along))
    return cut


@pytest.fixture
def carve(tmp_path):
    def saved_grid(path, radius, *flags, shape=SHAPE):
        text = "x,y,z\n" + "".join(f"{x},{y},{z}\n" for x, y, z in path)
        result = cleat_json("carve", "-", "--grid", "x".join(map(str, shape)), "--out", tmp_path / "grid.npy",
                            "--tool", f"sphere:{2 * radius}", *flags, stdin=text.encode())
        grid = np.load(tmp_path / "grid.npy")
        assert result["cut_points"] == grid.sum()
        return grid
    return saved_grid


@pytest.mark.parametrize("path", [
    [(18, 14, 20)],
    [(5, 14, 20), (30, 14, 20)],
    [(18, 14, -9), (18, 14, 60)],
    [(18, 14, 2), (19, 14, 4000)],
    [(3, 4, 9), (3, 4, 9), (21, 28, 9), (21, 16, 25)],
    [(-30, -5, 50), (70, 40, -3), (500, 500, 500), (20, 20, 20)],
    [(-300_000_000, -400_000_000, 7), (300_000_000, 400_000_000, 7)],
], ids=["at rest", "level", "upright", "nearly upright", "3-4-5 with a repeat", "leaving", "from far away"])
def test_points_on_the_surface_are_cut(carve, path):
    expected = exact_grid(path, 5)
    assert expected.any()
    assert np.array_equal(carve(path, 5), expected)


@pytest.mark.parametrize("radius, stride", [(0.5, 9), (2, 1), (5, 1), (5, 25), (13, 6)])
def test_random_walks(carve, radius, stride):
    steps = np.random.default_rng(stride).integers(-stride, stride + 1, (150 // stride, 3))
    path = np.cumsum(steps, axis=0) + (18, 14, 20)
    assert np.array_equal(carve(path, radius), exact_grid(2 * path, int(2 * radius), step=2))


def test_decimal_origin_and_spacing_are_exact(carve):
    tenths = np.array([(9, 21, 30), (90, 21, 30), (54, 69, 30), (31, 17, 101)])
    origin = np.array([-1007, 3, 251])
    grid = carve((tenths + origin) / 10, 1.5, "--spacing", 0.3, "--origin=-100.7,0.3,25.1")
    assert np.array_equal(grid, exact_grid(tenths, 15, step=3))


def test_a_path_that_is_too_long_to_be_exact_is_clipped(carve):
    grid = carve([(-1e14, 14.25, 20), (1e14, 14.25, 20)], 5)
    assert np.array_equal(grid, exact_grid([(-400, 57, 80), (400, 57, 80)], 20, step=4))


def test_a_path_that_misses_cuts_nothing(carve):
    assert not carve([(-6, 0, 0), (-6, 50, 9)], 5).any()


@pytest.mark.parametrize("shape", [(90, 80, 99), (3, 80, 9001)], ids=["rows", "parts of a row"])
def test_tiles_and_devices_change_nothing(carve, shape, monkeypatch):
    path = np.random.default_rng(1).integers(-5, 95, (120, 3))
    whole = carve(path, 5, shape=shape)
    monkeypatch.setenv("POCL_DEVICES", "pthread pthread")
    assert whole.any()
    assert np.array_equal(carve(path, 5, "--memory-limit", "64K", "--device", "all", shape=shape), whole)


def test_a_count_past_32_bits():
    result = cleat_json("carve", "-", "--grid", "70x64x1000000", "--tool", "sphere:1e6", "--spacing", 0.5,
                        stdin=b"0,0,250000\n")
    assert result["cut_points"] == 70 * 64 * 1_000_000


def test_a_grid_past_the_limit_is_refused_with_a_spacing():
    done = cleat("carve", "missing.csv", "--grid", "100000x100000x10000", "--tool", "sphere:10")
    assert done.returncode == 1
    assert "limit is 250,000,000,000" in done.stderr and "--spacing 7.4\n" in done.stderr


def carve_text(text):
    return cleat("carve", "-", "--grid", "30x20x10", "--tool", "sphere:2", stdin=text.encode())


@pytest.mark.parametrize("text", [
    "2,15,5\n25,15,5\n",
    "2 15 5\r\n25 15 5",
    "\ufeffX (mm);Y (mm);Z (mm)\n2,0;15,0;5,0\n25,0;15,0;5,0\n",
    "time,z,y,x\n0,5,15,2\n1,5,15,25\n",
    "name,a,b,c\nstart,2,15,5\nend,25,15,5\n",
])
def test_forms_of_a_path(text):
    assert carve_text(text).stdout == f"{24 * 5 + 2} of 6,000 points cut\n"


def test_a_path_as_an_array(tmp_path):
    points = np.array([(2, 15, 5), (25, 15, 5)], "i2")
    arguments = ("carve", tmp_path / "path.npy", "--grid", "30x20x10", "--tool", "sphere:2")
    np.save(tmp_path / "path.npy", np.asfortranarray(points))
    assert cleat_json(*arguments)["cut_points"] == 24 * 5 + 2
    np.save(tmp_path / "path.npy", points.T)
    assert "shape (3, 2)" in cleat(*arguments).stderr


@pytest.mark.parametrize("text, message", [
    ("x,y\n1,2\n3,4\n", "cannot tell x, y and z"),
    ("1,2,3,4\n5,6,7,8\n", "cannot tell x, y and z"),
    ("x,y,z\n1,2,3\n4,,6\n", "line 3 of standard input has no y"),
    ("x,y,z\n1,2,3\n4,5,nan\n", "z is nan at line 3"),
])
def test_a_bad_path_is_named(text, message):
    done = carve_text(text)
    assert (done.returncode, done.stdout) == (1, "")
    assert message in done.stderr


@pytest.mark.parametrize("flags, message", [
    ("--grid 10x10 --tool sphere:2", "three counts"),
    ("--grid 10x0x10 --tool sphere:2", "from 1 on"),
    ("--grid 9x9x9 --tool flat:2", "one sphere"),
    ("--grid 9x9x9 --tool sphere:2 --until 3", "is for G-code"),
    ("--grid 9x9x9 --tool sphere:2 --out a.stl", "saved as .npy"),
    ("--grid 9x9x9 --tool sphere:2 --spacing 0", "not above 0"),
    ("--grid 9x9x9 --tool sphere:2 --column x", "found by their names"),
    ("--tool sphere:2", "needs --grid"),
    ("--tool flat:2 --origin 1,2,3", "needs --grid"),
    ("--tool flat:2 --stock=0,0,0,5,5,0", "have to differ"),
    ("--tool flat:2 --out part.obj", "does not end in"),
    ("--tool flat:2 --tool ball:2", "no T number"),
    ("--tool 1=flat:2 --tool T1=ball:2", "T1 is given twice"),
    ("--tool drill:2", "not one of the shapes"),
    ("--tool flat:3,175", "no property '175'"),
    ("--tool flat:-1", "diameter is '-1'"),
    ("--tool bull:6,corner=4", "at most 3"),
    ("--tool vbit:6", "needs an angle"),
])
def test_wrong_usage(flags, message):
    done = cleat("carve", "-", *flags.split())
    assert done.returncode == 2
    assert message in done.stderr
