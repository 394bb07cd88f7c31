"""Follows the manual's walkthroughs as a reader would, with an installed cleat.

A block that starts with a file's name in a comment is that file. A diff block changes one. In a console
block, each command has to print the lines below it, where "..." stands for anything.
"""
import os
import re

import pytest
from programs import BUILD, ROOT, output_of, run

BLOCK = re.compile(r"^```(\w+)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    prefix = tmp_path_factory.mktemp("prefix")
    output_of("cmake", "--install", BUILD, "--prefix", prefix)
    return {"PATH": f"{prefix / 'bin'}:{os.environ['PATH']}", "CMAKE_PREFIX_PATH": str(prefix),
            "PKG_CONFIG_PATH": str(prefix / "lib" / "pkgconfig")}


def apply_changes(folder, block):
    for change in re.split(r"^--- ", block, flags=re.MULTILINE)[1:]:
        name, *lines = change.splitlines()
        old, new = ("\n".join(line[1:] for line in lines if line[0] == sign) for sign in "-+")
        text = (folder / name).read_text()
        assert text.count(old) == 1, old
        (folder / name).write_text(text.replace(old, new))


def run_commands(folder, block, env):
    """Returns their number."""
    steps = re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]
    for step in steps:
        command, shown = step.split("\n", 1)
        printed = run("bash", "-c", f"exec 2>&1; {command}", cwd=folder, env=env).stdout
        pattern = ".*".join(map(re.escape, re.split(r"^\.\.\.\n|\.\.\.", shown, flags=re.MULTILINE)))
        assert re.fullmatch(pattern, printed, re.DOTALL), f"$ {command}\n{printed}"
    return len(steps)


@pytest.mark.parametrize("page", ["tutorial.md", "from-raw-opencl.md"])
def test_the_commands_print_what_the_page_shows(page, installed, tmp_path):
    commands = 0
    for language, block in BLOCK.findall((ROOT / "docs" / page).read_text()):
        if language == "console":
            commands += run_commands(tmp_path, block, installed)
        elif language == "diff":
            apply_changes(tmp_path, block)
        else:
            (tmp_path / re.match(r"(?://|#) ([\w.]+)\n", block)[1]).write_text(block)
    assert commands > 0
