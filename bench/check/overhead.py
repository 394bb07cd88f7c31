#!/usr/bin/env python3
"""What `cleat check --checks host` and `cleat trace` cost a launch-bound loop, in time and in memory."""
import argparse
import statistics
import subprocess
from pathlib import Path

PATTERNS = {  # name: what a turn does, and its share of the turns
    "launch": ("two arguments and a launch", 1),
    "event": ("the same, with an event", 1),
    "wait": ("the same, with clFinish", 0.2),
    "frame": ("new buffer, launch, read, release", 0.1),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path(__file__).resolve().parents[2] / "build")
    parser.add_argument("--turns", type=int, default=50_000)
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args()
    cleat = options.build / "bin" / "cleat"
    modes = {"native": [], "check": [cleat, "check", "--checks", "host", "--"],
             "trace": [cleat, "trace", "--"]}

    def measure(mode, pattern, turns):
        command = [*modes[mode], options.build / "bench" / "bin" / "check_loops", pattern, str(int(turns))]
        output = subprocess.run(command, check=True, capture_output=True, text=True).stdout
        return [float(word) for word in output.split()[:3]]

    for pattern, (description, share) in PATTERNS.items():
        runs = [[measure(mode, pattern, options.turns * share)[0] for mode in modes]
                for _ in range(options.repeats)]
        native, check, trace = (statistics.median(times) for times in zip(*runs))
        print(f"{description:<35} native {native:6.2f} us, check {check:6.2f} us ({check / native:.2f}x), "
              f"trace {trace:6.2f} us ({trace / native:.2f}x)", flush=True)
    for mode in ("native", "check"):
        _, before, after = measure(mode, "event", 250_000)
        print(f"{mode:<6} resident before and after a million calls: {before:,.0f} and {after:,.0f} KiB")


if __name__ == "__main__":
    main()
