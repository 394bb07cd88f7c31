"""Runs the built programs for the command tests."""
import json
import os
import re
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("CLEAT_BUILD", ROOT / "build"))
CLEAT = BUILD / "bin" / "cleat"
HAS_REWRITER = (BUILD / "lib" / "cleat" / "cleat-rewriter").exists()


def run(*command, stdin=b"", env=None, cwd=None, timeout=300):
    """Runs a command with `env` added to the environment, and returns it with its output as text."""
    done = subprocess.run([str(word) for word in command], input=stdin, capture_output=True, cwd=cwd,
                          env={**os.environ, **(env or {})}, timeout=timeout)
    done.stdout = done.stdout.decode(errors="replace")
    done.stderr = done.stderr.decode(errors="replace")
    return done


def output_of(*command, **options):
    """The standard output of a command that must succeed."""
    done = run(*command, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def cleat(*arguments, **options):
    return run(CLEAT, *arguments, **options)


def cleat_json(*arguments, **options):
    """The --json result of a command that must succeed."""
    return json.loads(output_of(CLEAT, *arguments, "--json", **options))


def cleat_in_folders(folders, *arguments):
    """An MPI job with a rank in each folder. Open MPI 5.0.7 crashes if one of several commands fails."""
    enter = 'folders=("${@:2:$1}") && cd "${folders[OMPI_COMM_WORLD_RANK]}" && exec "${@:$1 + 2}"'
    return run("mpirun", "--allow-run-as-root", "--oversubscribe", "-n", len(folders),
               "bash", "-c", enter, "bash", len(folders), *folders, CLEAT, *arguments)


def help_pages(*words):
    """Yields the words and the --help of a command, and of each subcommand under it."""
    text = output_of(CLEAT, *words, "--help")
    yield words, text
    for name in re.findall(r"^  (\w+)", text.partition("\nSubcommands:")[2], re.MULTILINE):
        yield from help_pages(*words, name)
