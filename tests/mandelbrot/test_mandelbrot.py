"""cleat mandelbrot without a window: counts, pictures, devices and messages."""
import numpy
import pytest
from PIL import Image
from programs import cleat, cleat_json

WHOLE_SET = ["--size", "1024x1024", "--view=-2,0.5,-1.25,1.25", "--samples", 1]


def picture(tmp_path, *arguments, **options):
    result = cleat_json("mandelbrot", *arguments, "--out", tmp_path / "m.png", **options)
    return result, numpy.asarray(Image.open(tmp_path / "m.png"), int)


@pytest.mark.parametrize("iterations, inside", [(1000, 253372), (10000, 252794)])
@pytest.mark.parametrize("method", [[], ["--method", "double"]])
def test_inside_agrees_with_plain_doubles(iterations, inside, method):
    result = cleat_json("mandelbrot", *WHOLE_SET, "--iterations", iterations, *method)
    assert result["inside"] == pytest.approx(inside, rel=0.0005)


@pytest.mark.parametrize("iterations", [1, 15, 16, 17, 33])
def test_black_pixels_are_those_that_numpy_finds_inside(tmp_path, iterations):
    result, pixels = picture(tmp_path, "--size", "70x50", "--view", "-2.2, 0.6, -0.3, 1.2", "--samples", 1,
                             "--iterations", iterations)
    c = -2.2 + (numpy.arange(70) + 0.5) * 0.04 + 1j * (1.2 - (numpy.arange(50)[:, None] + 0.5) * 0.03)
    z = numpy.zeros_like(c)
    for _ in range(iterations):
        z = numpy.where(abs(z) <= 2, z * z + c, z)
    assert ((pixels.sum(axis=2) == 0) == (abs(z) <= 2)).all()
    assert result["inside"] == (abs(z) <= 2).sum()


def test_colours_have_no_bands(tmp_path):
    _, pixels = picture(tmp_path, "--size", "800x1", "--view=0.3,1.5,-0.001,0.001", "--samples", 1)
    assert numpy.ptp(pixels[0], axis=0).max() > 100
    assert abs(numpy.diff(pixels[0], axis=0)).max() <= 4


def test_more_samples_come_closer_to_a_larger_picture_scaled_down(tmp_path):
    view = ["--center=-0.75,0.1", "--width", "0.2"]
    large = picture(tmp_path, *view, "--size", "640x480", "--samples", 1)[1]
    ideal = numpy.sqrt((large**2).reshape(60, 8, 80, 8, 3).mean(axis=(1, 3)))
    one, jagged = picture(tmp_path, *view, "--size", "80x60", "--samples", 1)
    many, smooth = picture(tmp_path, *view, "--size", "80x60", "--samples", 16)
    assert abs(smooth - ideal).mean() < abs(jagged - ideal).mean() / 2
    assert one["inside"] == many["inside"]


def test_two_devices_share_one_picture(tmp_path):
    view = ["--size", "640x483", "--center=-0.75,0.1", "--width", "0.2", "--iterations", 4000]
    alone, expected = picture(tmp_path, *view)
    shared, pixels = picture(tmp_path, *view, "--device", "all", env={"POCL_DEVICES": "pthread pthread"})
    assert (pixels == expected).all() and shared["inside"] == alone["inside"]
    assert len(shared["devices"]) >= 2
    assert sum(device["share"] for device in shared["devices"]) == pytest.approx(1)


def test_the_printed_view_gives_the_same_picture_again(tmp_path):
    first = cleat("mandelbrot", "--size", "64x48", "--center", "3e-101,1", "--width", "1e-100",
                  "--out", tmp_path / "a.png")
    assert "by the perturbation method" in first.stdout
    _, again = picture(tmp_path, *first.stdout.splitlines()[0].split()[1:])
    assert (again == numpy.asarray(Image.open(tmp_path / "a.png"))).all() and again.std() > 5


@pytest.mark.parametrize("view", ["--method double", "--center=0,1 --width 1e-30 --iterations 85"])
def test_compare_does_the_same_work_on_a_core_and_on_each_device(view):
    result = cleat_json("mandelbrot", "--size", "96x64", "--compare", *view.split())
    core, *devices = result["comparison"]
    assert (core["name"], core["speedup"]) == ("one CPU core", 1)
    assert 0 < core["inside"] < 96 * 64
    assert devices and all(device["inside"] == core["inside"] == result["inside"] for device in devices)


@pytest.mark.parametrize("arguments, status, message", [
    (["--size", "1024"], 2, "'1024' is not a size such as"),
    (["--size", "100000x2"], 2, "a picture cannot be 100000 x 2"),
    (["--view=1,2,3"], 2, "'1,2,3' is not X0,X1,Y0,Y1"),
    (["--view=1,0,0,1"], 2, "with X0 < X1"),
    (["--view=0,1,0,1", "--width", "1"], 2, "excludes"),
    (["--center", "nan,0"], 2, "'nan,0' is not X,Y"),
    (["--width", "0"], 2, "0 is not above 0"),
    (["--iterations", "0"], 2, "0 is not from 1 to"),
    (["--method", "half"], 2, "half not in"),
    (["--width", "1e-305"], 1, "widen the view"),
    (["--width", "1e-9", "--method", "float"], 1, "too fine for the float method"),
    (["--iterations", "4e9", "--out", "absent/m.png"], 1, "cannot write 'absent/m.png'"),
    (["--memory-limit", "1K"], 1, "memory limit"),
])
def test_bad_input_is_named(tmp_path, arguments, status, message):
    done = cleat("mandelbrot", *arguments, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (status, "")
    assert message in done.stderr
