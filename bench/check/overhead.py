#!/usr/bin/env python3
"""What `cleat check --checks host` and `cleat trace` cost a launch-bound loop, in time and in memory."""
import argparse
import statistics
import subprocess
from pathlib import Path

PATTERNS = {  # name: what a turn does, and its share of the turns
    "launch": ("Two arguments and a launch", 1),
    "event": ("The same, with an event", 1),
    "wait": ("The same, with clFinish", 0.2),
    "frame": ("New buffer, launch, read, release", 0.1),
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

    print("| A turn | Native | `--checks host` | `cleat trace` |\n| --- | --- | --- | --- |")
    for pattern, (description, share) in PATTERNS.items():
        runs = [[measure(mode, pattern, options.turns * share)[0] for mode in modes]
                for _ in range(options.repeats)]
        native, check, trace = (statistics.median(times) for times in zip(*runs))
        print(f"| {description} | {native:.1f} µs | {check / native:.2f}x | {trace / native:.2f}x |")
    print("\n| Resident memory | Before a million calls | After |\n| --- | --- | --- |")
    for mode, label in ("native", "Native"), ("check", "`--checks host`"):
        _, before, after = measure(mode, "event", 250_000)
        print(f"| {label} | {before:,.0f} KiB | {after:,.0f} KiB |")


if __name__ == "__main__":
    main()
