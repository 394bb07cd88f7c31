"""The windows, on an X server of the tests' own, worked with xdotool."""
import contextlib
import json
import os
import re
import subprocess
import time

import numpy
import pytest
from PIL import Image, ImageGrab
from programs import CLEAT, cleat, cleat_json, run

WIDTH, HEIGHT = 320, 200
SIZE = f"{WIDTH}x{HEIGHT}"

# Wine takes seconds to open each window, so the tests of pixels and of the mouse are left to Linux.
uses_the_screen = pytest.mark.linux


@pytest.fixture(scope="module")
def display():
    """A screen as large as the windows, so that both have the same coordinates."""
    command = f"Xvfb -displayfd 1 -noreset -nolisten tcp -screen 0 {SIZE}x24"
    server = subprocess.Popen(command.split(), stdout=subprocess.PIPE, text=True)
    yield ":" + str(int(server.stdout.readline()))
    server.terminate()
    server.wait()


class User:
    def __init__(self, display, process):
        self.display = display
        self.process = process

    def does(self, actions):
        return run("xdotool", *actions.split(), env={"DISPLAY": self.display}).stdout

    def waits_for(self, condition):
        deadline = time.monotonic() + 120
        while not (result := condition()):
            assert self.process.poll() is None, self.process.stderr.read()
            assert time.monotonic() < deadline, self.title()
            time.sleep(0.05)
        return result

    def title(self):
        return self.does("search --name cleat getwindowname").strip()

    def reads(self, pattern):
        return self.waits_for(lambda: re.search(pattern, self.title()))

    def sees(self):
        return numpy.asarray(ImageGrab.grab(xdisplay=self.display), int)

    def quits(self, key):
        self.does(f"key {key}")
        output, errors = self.process.communicate(timeout=120)
        assert self.process.returncode == 0, errors
        return json.loads(output)


@contextlib.contextmanager
def window_of(display, *arguments):
    environment = {**os.environ, "DISPLAY": display, "SDL_VIDEODRIVER": "x11,windows"}
    with subprocess.Popen([CLEAT, *map(str, arguments), "--window", "--json"], env=environment, text=True,
                          stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        try:
            user = User(display, process)
            user.reads("cleat .*:")
            user.does("search --name cleat windowfocus --sync")
            yield user
        finally:
            process.kill()


MEADOW = ["ants", "--size", "160x100", "--picture-size", SIZE]
ANTS = [*MEADOW, "--ants", 300]


@uses_the_screen
def test_a_paused_colony_is_the_one_that_runs_without_a_window(display, tmp_path):
    with window_of(display, *ANTS) as user:
        user.does("key bracketright")
        user.reads("8 steps a frame")
        user.does("key space")
        step = user.reads(r"step ([\d,]+), paused")[1]
        expected = cleat_json(*ANTS, "--steps", step, "--out", tmp_path / "a.png")
        user.waits_for(lambda: (user.sees() == numpy.asarray(Image.open(tmp_path / "a.png"))).all())
        assert user.quits("q")["state_hash"] == expected["state_hash"]


@uses_the_screen
def test_painting_lands_under_the_pointer_at_any_zoom(display):
    with window_of(display, *MEADOW, "--ants", 1, "--no-pheromones") as user:
        user.does("key space")
        left = user.reads(r"paused.* ([\d,]+) left")[1]
        user.does("mousemove 5 195 key plus key plus")
        user.reads("zoom 8.00")
        user.does("mousemove 20 180 mousedown 1 mousemove 60 180 mouseup 1")
        user.waits_for(lambda: user.sees()[180, 40, 1] > 170)
        assert f" {left} left" not in user.title()
        user.does("keydown shift mousedown 1 mousemove 20 180 mouseup 1 keyup shift")
        user.reads(f" {left} left")
        user.does("mousemove 200 30 click 3")
        user.waits_for(lambda: 60 < user.sees()[30, 200, 0] < 80)
        user.quits("Escape")


def test_a_window_closes_after_its_steps(display):
    assert cleat_json(*ANTS, "--window", "--steps", 10, env={"DISPLAY": display})["steps"] == 10


@uses_the_screen
def test_panning_and_zooming_end_at_the_picture_of_the_reported_view(display, tmp_path):
    with window_of(display, "mandelbrot", "--size", SIZE, "--center=-1,0", "--width", 3.2,
                   "--out", tmp_path / "m.png") as user:
        user.reads("width 3.2, 1,000 iterations, float$")
        user.does("mousemove 200 50 mousedown 1 mousemove 160 100 mouseup 1 click 4 key bracketleft")
        user.reads("width 2.56, 500 iterations, float$")
        seen = user.sees()
        result = user.quits("q")
    assert [float(part) for part in result["center"].split(",")] == pytest.approx([-0.6, 0.5], abs=1e-4)
    assert abs(seen - numpy.asarray(Image.open(tmp_path / "m.png"))).mean() < 0.1


@uses_the_screen
def test_zooming_passes_from_floats_through_doubles_to_perturbation(display):
    with window_of(display, "mandelbrot", "--size", SIZE, "--center=0,1", "--width=1") as user:
        user.does(f"mousemove {WIDTH // 2} {HEIGHT // 2}")
        for method in "double", "perturbation":
            user.does("key --delay 1" + " plus" * 25)
            user.reads(f"{method}$")
        assert user.sees().std() > 10
        assert user.quits("q")["width"] == 2**-50


def test_a_window_answers_during_an_endless_picture(display):
    with window_of(display, "mandelbrot", "--size", SIZE, "--iterations", "4e9") as user:
        user.does("key minus")
        user.reads(r"width 6.8, .* \.\.\.$")
        assert "inside" not in user.quits("q")


@pytest.mark.linux
@pytest.mark.parametrize("command", ["ants", "mandelbrot"])
def test_no_display_is_named(command):
    done = cleat(command, "--window", env={"DISPLAY": "", "SDL_VIDEODRIVER": "x11,offscreen"})
    assert (done.returncode, done.stdout) == (1, "")
    assert "cannot open a window: there is no display" in done.stderr


@pytest.mark.linux
def test_sdl_is_not_loaded_without_a_window():
    loaded = cleat("mandelbrot", "--size", "8x8", env={"LD_DEBUG": "files"}).stderr
    assert "libpng" in loaded and "libSDL2" not in loaded
