"""A long wait for the driver's compiler is announced, on a terminal only."""
import os
import pty
import select
import subprocess

import checking
from programs import CLEAT

NOTICE = b"cleat check: waiting for the driver to compile"


def read_until(terminal, end):
    shown = b""
    while end not in shown:
        assert select.select([terminal], [], [], 120)[0], shown
        shown += os.read(terminal, 4096)
    return shown


def test_only_a_terminal_is_told_and_only_once(tmp_path):
    loader = checking.compile_program(tmp_path / "libslow.so", checking.HERE / "programs" / "slow_compiler.c",
                                      "-shared", "-fPIC", "-Wl,--no-as-needed")
    program = checking.compile_scenarios(tmp_path, [checking.HERE / "scenarios" / "api_error.c"], loader)
    gate = tmp_path / "gate"

    def start_and_wait_for_the_compiler(stderr):
        process = subprocess.Popen([CLEAT, "check", "--checks", "bounds", "--", program,
                                    "group_other_than_required"],
                                   stdout=subprocess.PIPE, stderr=stderr, env={**os.environ, "GATE": gate})
        assert process.stdout.readline() == b"compiling\n"
        return process

    terminal, screen = pty.openpty()
    try:
        piped = start_and_wait_for_the_compiler(subprocess.PIPE)  # first, so that it waits the longer
        watched = start_and_wait_for_the_compiler(screen)
        shown = read_until(terminal, NOTICE)
    finally:
        gate.touch()
    shown += read_until(terminal, b"1 of 1 kernel checked")
    assert shown.count(NOTICE) == 1
    assert NOTICE not in piped.communicate()[1]
    assert (watched.wait(), piped.returncode) == (0, 0)
