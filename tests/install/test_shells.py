"""The installed manual page, and completion as each shell gives it at its prompt."""
import os
import re
import shlex
import subprocess

import pytest
from programs import BUILD, help_pages, output_of

# What is typed before Tab, and the command line after it.
COMPLETIONS = {
    "cleat mand": "cleat mandelbrot",
    "cleat som tr": "cleat som train",
    "cleat sum --col": "cleat sum --column",
    "cleat sum --json rea": "cleat sum --json readings.csv",
    "cleat sum my": "cleat sum 'my data.csv'",
    "cleat sum --column rea": "cleat sum --column rea",
    "cleat som map res": "cleat som map results/",
    "cleat som train --out re": "cleat som train --out results/",
    "cleat som train --schedule=ex": "cleat som train --schedule=exponential",
    "cleat run --in a=rea": "cleat run --in a=readings.csv",
    "cleat explain data": "cleat explain data-race",
    "cleat check --checks host,ra": "cleat check --checks host,races",
    "cleat check --fail-on warning -- cleat doc": "cleat check --fail-on warning -- cleat doctor",
    "cleat check -- cleat run --in a=rea": "cleat check -- cleat run --in a=readings.csv",
}
# Each shell finds its script by itself, under the prefix.
SHELLS = {
    "bash": (["bash", "--norc"], "source /usr/share/bash-completion/bash_completion"),
    "zsh": (["zsh", "--no-rcs"],
            'bindkey -e; fpath+=("$XDG_DATA_DIRS/zsh/site-functions"); autoload compinit; compinit -u -D'),
    "fish": (["fish", "--private"], ""),
}


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("my tools")
    output_of("cmake", "--install", BUILD, "--component", "apps", "--prefix", folder)
    return folder


def type_into(shell, keys, folder, prefix):
    (folder / "fish" / "generated_completions").mkdir(parents=True)  # or fish reads every manual page
    environment = {"PATH": f"{prefix}/bin:{os.environ['PATH']}", "XDG_DATA_DIRS": f"{prefix}/share",
                   "HOME": folder, "XDG_DATA_HOME": folder, "TERM": "xterm"}
    subprocess.run(["script", "--quiet", "--command", shlex.join(shell), os.devnull], input=keys.encode(),
                   cwd=folder, env=environment, timeout=120, check=True)


@pytest.mark.parametrize("name", SHELLS)
def test_tab_completes(name, prefix, tmp_path):
    shell, setup = SHELLS[name]
    (tmp_path / "readings.csv").touch()
    (tmp_path / "my data.csv").touch()
    (tmp_path / "results").mkdir()
    # Ctrl-E and Ctrl-A move to the ends of the completed line, which then prints its own words.
    lines = [f"{typed}\t\x01printf '%s|' \x05 '#' >>words" for typed in COMPLETIONS]
    type_into(shell, "\n".join([setup, *lines, "exit\n"]), tmp_path, prefix)
    completed = [line.split("|")[:-1] for line in (tmp_path / "words").read_text().split("#|")[:-1]]
    assert [[word.rstrip("/") for word in line] for line in completed] == [
        [word.rstrip("/") for word in shlex.split(line)] for line in COMPLETIONS.values()]


def test_manual_is_valid_and_has_each_flag_under_its_command(prefix):
    page = prefix / "share/man/man1/cleat.1"
    assert output_of("mandoc", "-T", "lint", "-W", "error", page) == ""
    text = re.sub(".\b", "", output_of("mandoc", "-T", "ascii", page))
    sections = dict(re.findall(r"^   (cleat[ \w]+)\n((?: {4}.*\n|\n)+)", text, re.MULTILINE))
    helps = {" ".join(("cleat", *words)): help_text for words, help_text in help_pages()
             if "\nSubcommands:" not in help_text}
    assert "cleat som train" in helps and set(sections) == set(helps)
    for command, help_text in helps.items():
        assert (set(re.findall(r"^ {7}(-[-\w]+)", sections[command], re.MULTILINE)) >=
                set(re.findall(r"^  (-[-\w]+)", help_text, re.MULTILINE)) - {"-h"}), command
