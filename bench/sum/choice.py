#!/usr/bin/env python3
"""choice.py CLEAT [GIGABYTES [FOLDER]]: `cleat sum` and `cleat dot` with no device named, beside each choice.

Whole processes are timed on files from 1 KB to GIGABYTES (default: 8), which are written to FOLDER (default:
the temporary folder) and read from the page cache. A time is the shortest of three. A second table shows
where the time goes.
"""
import json
import math
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from values import NUMPY_SUM, write_values

TURNS = 3
Command = Sequence[str | Path]


class Timing(NamedTuple):
    seconds: float
    output: str


class Job(NamedTuple):
    verb: str
    size: int
    is_wide: bool = False  # exponents over the whole range, which are a CPU's worst case

    def label(self) -> str:
        power = min(3, int(math.log10(self.size)) // 3)
        size = f"{self.size / 1000 ** power:g} {' KMG'[power]}B"
        return f"{self.verb}, {size}{', wide' if self.is_wide else ''}"


def time_in_turns(commands: Sequence[Command], turns: int = TURNS) -> list[Timing]:
    def run(command: Command) -> Timing:
        start = time.perf_counter()
        output = subprocess.run(command, stdout=subprocess.PIPE, check=True, text=True).stdout
        return Timing(time.perf_counter() - start, output)

    runs = zip(*([run(command) for command in commands] for _ in range(turns)))
    return [min(own) for own in runs]


def compare_choices(cleat: str, kinds: dict[str, str], job: Job, path: Path) -> list[Timing]:
    """Prints a row, and returns the timings of the default and of each kind of device."""
    words = [cleat, job.verb, *[path] * (2 if job.verb == "dot" else 1), "--json"]
    timings = time_in_turns([words, *([*words, "--device", kind] for kind in kinds)])
    results = [json.loads(timing.output) for timing in timings]
    if len({result[job.verb] for result in results}) != 1:
        sys.exit(f"wrong result: {results}")
    kind_of = {name: kind for kind, name in kinds.items()}
    shares = ", ".join(f"{kind_of[device['name']]} {device['count'] / results[0]['count']:.0%}"
                       for device in results[0]["devices"])
    ratio = timings[0].seconds / min(timing.seconds for timing in timings[1:])
    print(f"| {job.label()} | {' | '.join(f'{timing.seconds:.3f} s' for timing in timings)} | {ratio:.2f}x |"
          f" {shares} |", flush=True)
    return timings


def print_phases(cleat: str, kinds: dict[str, str], smallest: list[Timing], largest: list[Timing]) -> None:
    bare, listing = (timing.seconds for timing in time_in_turns([[cleat, "--version"], [cleat, "devices"]]))
    print("\n| Choice | The process | Listing the devices | Opening one, and closing it | The largest sum |")
    print("| --- " * 5 + "|")
    for name, small, large in zip(["none", *kinds], smallest, largest):
        phases = bare, listing - bare, small.seconds - listing, large.seconds - small.seconds
        print(f"| {name} | {' | '.join(f'{phase:.3f} s' for phase in phases)} |")


def main() -> None:
    if not 2 <= len(sys.argv) <= 4:
        sys.exit(__doc__)
    cleat, largest = sys.argv[1], int(float(sys.argv[2] if len(sys.argv) > 2 else 8) * 1e9)
    os.environ.pop("CLEAT_DEVICE", None)
    devices = json.loads(time_in_turns([[cleat, "devices", "--json"]], 1)[0].output)["devices"]
    kinds = {device["kind"]: device["name"] for device in reversed(devices)
             if device["kind"] in ("cpu", "gpu")}
    jobs = [Job("sum", 1000), Job("dot", 1000), Job("sum", largest // 100), Job("sum", largest // 8),
            Job("sum", largest // 4, is_wide=True), Job("sum", largest), Job("dot", largest)]

    print(f"| Job | No device named | {' | '.join(kinds)} | Against the best | Shares |")
    print("| --- " * (4 + len(kinds)) + "|")
    timings = {}
    with tempfile.TemporaryDirectory(dir=sys.argv[3] if len(sys.argv) == 4 else None) as folder:
        path = Path(folder) / "values.npy"
        write_values(path, 100_000_000)  # fills the caches of kernels
        time_in_turns([[cleat, *words, "--device", kind] for kind in kinds
                       for words in (["sum", path], ["dot", path, path])], 1)
        for job in jobs:
            if job.verb == "sum":
                write_values(path, job.size, job.is_wide)
            timings[job] = compare_choices(cleat, kinds, job, path)
        numpys = time_in_turns([[*NUMPY_SUM, path]])[0].seconds
    ours = timings[Job("sum", largest)]
    print(f"\nNumPy takes {numpys:.3f} s for the largest sum: {numpys / ours[0].seconds:.2f}x as long.")
    print_phases(cleat, kinds, timings[jobs[0]], ours)


if __name__ == "__main__":
    main()
