"""Builds small programs, and runs them under `cleat check`."""
import json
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


def check(*command, options=HOST, **keywords):
    """The finished command, with its JSON report as `report` and that report's `findings`."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "report.json"
        done = cleat("check", *options, "--report", path, "--", *command, **keywords)
        assert path.exists(), done.stderr
        done.report = json.loads(path.read_text())
    done.findings = done.report["findings"]
    return done


def rules_of(done):
    return [finding["rule"] for finding in done.findings]
