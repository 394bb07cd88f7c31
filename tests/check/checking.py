"""Builds small programs, and runs them under `cleat check`."""
import json
import os
import tempfile
from pathlib import Path

from programs import cleat, run

HERE = Path(__file__).resolve().parent
HOST = ("--checks", "host")


def compile_program(output, *words, compiler="cc", libraries=("-lOpenCL",)):
    done = run(compiler, "-g", *words, "-o", output, *libraries)
    assert done.returncode == 0, done.stderr
    return output


def compile_scenarios(folder, sources, *words, **keywords):
    return compile_program(folder / "scenarios", *{*sources, HERE / "scenarios" / "scenario.c"}, "-rdynamic",
                           *words, **keywords)


def with_sanitizer(env):
    """A checker that was built with a sanitizer needs its runtime in the program from the start."""
    runtime = os.environ.get("CLEAT_SANITIZER_RUNTIME")
    if not runtime:
        return env
    return {**env, "LD_PRELOAD": f"{runtime} {env.get('LD_PRELOAD', '')}",
            "LSAN_OPTIONS": "detect_leaks=0"}  # these programs leak on purpose


def check(*command, options=HOST, env=None, **keywords):
    """The finished command, with its JSON report as `report` and that report's `findings`."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "report.json"
        done = cleat("check", *options, "--report", path, "--", *command,
                     env=with_sanitizer(env or {}), **keywords)
        assert path.exists(), done.stderr
        done.report = json.loads(path.read_text())
    done.findings = done.report["findings"]
    return done


def blocks_of(done, heading):
    """How many of the report's blocks start so. A slow run also announces each finding in a line."""
    return sum(line.startswith(heading) for line in done.stderr.splitlines())


def rules_of(done):
    return [finding["rule"] for finding in done.findings]


def assert_clean(*command, cwd):
    done = check(*command, options=["--fail-on", "warning"], cwd=cwd)
    assert (done.returncode, done.report["unchecked"]) == (0, []), done.stderr
    assert done.report["kernels"], "it launched no kernel"
