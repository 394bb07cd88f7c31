"""Whichever OpenCL call fails, a command gives the right result and a warning, or else the cause.

By default a failure is tried at each place in the code that makes a call. CLEAT_EVERY_CALL=1 tries every call
of every run in every way.
"""
import json
import os
from contextlib import closing

import pytest

from programs import cleat_json
from short_runs import COMMANDS, result_of, wrong_files
from trials import Trials

EVERY_CALL = bool(os.environ.get("CLEAT_EVERY_CALL"))
STATUSES = {"memory": -6, "first-use": -4, "event": -4, "lost": -5}
LATE_WAYS = ("first-use", "event")
CALLERS = 2  # of a call, which tell its place from others

SETTINGS = {
    "plain": {},
    "two devices": {"POCL_DEVICES": "pthread pthread", "CLEAT_DEVICE": "all"},
    "own memory": {"FAULT_GPU": "1"},
    "no cache": {"CLEAT_NO_CACHE": "1"},
}
CASES = [
    *((name, "plain") for name in COMMANDS),
    *((name, "two devices") for name in ("sum", "iota", "dot", "run", "som train", "som map", "mill",
                                         "points", "ants", "mandelbrot")),
    ("sum", "own memory"), ("run", "own memory"),
    ("run", "no cache"),
]


def complaints(name, way, trial, sound):
    done = trial.done
    runs_program = name in ("check", "trace")
    messages = done.stderr + (done.stdout if name == "doctor" else "")
    if done.returncode not in ((0, 1, 3) if name == "check" else (0, 1)):
        yield f"exit status {done.returncode}"
    elif done.returncode == 0 and (result_of(name, done) != result_of(name, sound.done)
                                   or trial.files.keys() != sound.files.keys()):
        yield f"a wrong or incomplete result: {done.stdout} {list(trial.files)}"
    elif done.returncode != 0 and not runs_program and name != "doctor" and done.stdout:
        yield f"a result beside the failure: {done.stdout}"
    if trial.logged("failed") and f"({STATUSES[way]})" not in messages:
        yield "no message names the cause"
    if trial.logged("failed") and way in LATE_WAYS and not runs_program and "cleat holds" not in messages:
        yield "no message says what is held"
    if wrong := wrong_files(trial.files, sound.files):
        yield f"wrong files: {wrong}"
    if trial.logged("left"):
        yield f"leaks: {trial.logged('left')}"
    if false := [finding["message"] for finding in trial.findings
                 if f"({STATUSES[way]})" not in json.dumps(finding) and "(-14)" not in finding["message"]]:
        yield f"false findings: {false}"


tried_places = set()


def choose(name, setting, calls):
    """Yields the ways and numbers to try. An enqueuing call is a new place in each command."""
    for call in calls:
        for way in STATUSES:
            if way in LATE_WAYS and not call.is_first_use:
                continue
            place = (way, setting == "two devices", call.function, call.stack[:CALLERS],
                     call.function.startswith("clEnqueue") and name)
            if EVERY_CALL or place not in tried_places:
                tried_places.add(place)
                yield way, call.number


@pytest.mark.parametrize("name, setting", CASES)
def test_a_failed_call_ends_in_the_right_result_or_in_its_cause(name, setting, inputs, tmp_path):
    if setting == "two devices" and len(cleat_json("devices", env=SETTINGS[setting])["devices"]) != 2:
        pytest.skip("only PoCL gives two devices of one kind")
    with closing(Trials(name, SETTINGS[setting], inputs, tmp_path)) as trials:
        trials.run()  # fills the caches, so that the next runs make the same calls
        sound = trials.run()
        assert sound.done.returncode == 0 and "cannot" not in sound.done.stderr, sound.done.stderr
        assert not sound.logged("left") and not sound.findings

        problems = []
        failures = 0
        for way, number in choose(name, setting, sound.calls()):
            trial = trials.run(way, number)
            failures += len(trial.logged("failed"))
            problems += [f"{way} at call {number}, {trial.logged('failed')}: {complaint}\n{trial.done.stderr}"
                         for complaint in complaints(name, way, trial, sound)]
    print(f"{name}, {setting}: {len(sound.calls())} calls, {failures} failures")
    assert failures > 0
    assert not problems, f"{len(problems)} problems:\n" + "\n".join(problems[:10])
