#!/usr/bin/env python3
"""Runs the commands that a page names, and writes their output into it.

A table stands between "<!-- gpu: COMMAND -->" (or cpu) and "<!-- end -->". One that cannot be measured here,
or whose command fails, stays as it is.
"""
import argparse
import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path
from string import Template

ROOT = Path(__file__).resolve().parents[1]
TABLE = re.compile(r"^(?P<marker><!-- (?P<kind>gpu|cpu): (?P<command>[^\n]+) -->\n).*?(?=^<!-- end -->)",
                   re.MULTILINE | re.DOTALL)


class Skipped(Exception):
    """What a benchmark needs is not here."""


def hardware_by_kind(cleat):
    """The best device of each kind, in words."""
    listing = subprocess.run([cleat, "devices", "--json"], stdout=subprocess.PIPE, check=True).stdout
    cores = len(os.sched_getaffinity(0))
    return {device["kind"]: f"{device['name']}, driver {device['driver_version']}, {cores} host cores"
            for device in reversed(json.loads(listing)["devices"])}


def measure(kind, command, hardware):
    if kind not in hardware:
        raise Skipped(f"there is no {kind} device")
    try:
        words = [Template(word).substitute(os.environ) for word in shlex.split(command)]
    except KeyError as variable:
        raise Skipped(f"{variable} is not set") from None
    interpreter = [sys.executable, "-B"] if words[0].endswith(".py") else []
    output = subprocess.run([*interpreter, *words], cwd=ROOT, env={**os.environ, "CLEAT_DEVICE": kind},
                            stdout=subprocess.PIPE, check=True, encoding="utf-8").stdout
    return f"`{command}` on {hardware[kind]}:\n\n{output.strip()}\n\n"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="only commands that contain one of these")
    parser.add_argument("--device", choices=["gpu", "cpu"], help="only the tables of this kind")
    parser.add_argument("--page", type=Path, default=ROOT / "docs" / "performance.md")
    parser.add_argument("--cleat", default=ROOT / "build" / "bin" / "cleat")
    options = parser.parse_args()

    hardware = hardware_by_kind(options.cleat)
    page = options.page.read_text(encoding="utf-8")
    tables = [table for table in TABLE.finditer(page) if options.device in (None, table["kind"])
              and any(name in table["command"] for name in options.names or [""])]
    if not tables:
        sys.exit(f"error: no table of {options.page} matches")
    failures = 0
    for table in tables:
        label = f"{table['kind']}: {table['command']}"
        try:
            text = measure(table["kind"], table["command"], hardware)
        except Skipped as reason:
            print(f"skipped {label}: {reason}", file=sys.stderr)
        except (OSError, subprocess.CalledProcessError) as error:
            print(f"error: {label}: {error}", file=sys.stderr)
            failures += 1
        else:
            print(text, end="", flush=True)
            page = page.replace(table[0], table["marker"] + text)
            draft = options.page.with_suffix(".draft")
            draft.write_text(page, encoding="utf-8")
            draft.replace(options.page)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
