"""Runs one command again and again on the failing driver."""
import json
import os
import shutil
import subprocess
from dataclasses import dataclass

from programs import run
from short_runs import FAILING_DRIVER, command_line, driver_environment, files_in


@dataclass
class Call:
    number: int
    is_first_use: bool
    function: str
    stack: tuple


class Trial:
    """What one run has printed and written, and the driver's log of it."""

    def __init__(self, done, folder):
        self.done = done
        self.files = files_in(folder / "out")
        report = folder / "out" / "report.json"
        self.findings = json.loads(report.read_text())["findings"] if report.exists() else []
        self.log = [line.split() for line in (folder / "log").read_text().splitlines()]

    def logged(self, kind):
        return [words[1:] for words in self.log if words[0] == kind]

    def calls(self):
        return [Call(int(number), use == "first-use", function, tuple(stack))
                for number, use, function, *stack in self.logged("call")]


class Trials:
    """A command that calls OpenCL itself is forked from a server: see driver/fork_server.cpp."""

    def __init__(self, name, env, inputs, folder):
        self.command = [str(word) for word in command_line(name, inputs)]
        self.folder = folder
        # The doctor's look at the compiler takes longer than the rest, and calls no OpenCL.
        self.env = {**env, "CC": "true"}
        self.server = None
        if name not in ("check", "trace"):
            serving = {"FAULT_SERVER": "1", "LD_PRELOAD": str(FAILING_DRIVER),
                       "ASAN_OPTIONS": "verify_asan_link_order=0:" + os.environ.get("ASAN_OPTIONS", "")}
            self.server = subprocess.Popen(
                self.command, cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True,
                env={**os.environ, **self.env, **driver_environment(folder / "log"), **serving})

    def close(self):
        if self.server:
            self.server.communicate()

    def run(self, way="none", call=0):
        shutil.rmtree(self.folder / "out", ignore_errors=True)
        (self.folder / "out").mkdir()
        for name in ("log", "log.progress"):
            (self.folder / name).write_bytes(b"")
        if not self.server:
            env = {**self.env, **driver_environment(self.folder / "log", way, call)}
            return Trial(run(*self.command, env=env, cwd=self.folder / "out", timeout=120), self.folder)
        print(way, call, file=self.server.stdin, flush=True)
        status = os.waitstatus_to_exitcode(int(self.server.stdout.readline()))
        output = [(self.folder / name).read_text(errors="replace") for name in ("stdout", "stderr")]
        return Trial(subprocess.CompletedProcess(self.command, status, *output), self.folder)
