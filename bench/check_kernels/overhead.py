#!/usr/bin/env python3
"""Times four workloads on the first device: natively, with the bounds check, and with all checks."""
import argparse
import json
import statistics
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent


def measure(prefix, count, side, runs):
    command = [*prefix, sys.executable, "-B", HERE / "workloads.py", str(count), str(side), str(runs)]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode != 0 or "not checked: '" in done.stderr:
        sys.exit(done.stderr)
    return json.loads(done.stdout)


def print_ratios(label, slow, fast):
    ratios = {name: slow[name][0] / fast[name][0] for name in fast}
    print(f"{label:<16}" + "".join(f"{ratio:>11.2f}x" for ratio in ratios.values()) +
          f"{statistics.geometric_mean(ratios.values()):>11.2f}x", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cleat", default=HERE.parents[1] / "build" / "bin" / "cleat")
    parser.add_argument("--count", type=int, default=1 << 22, help="elements to add and to reduce")
    parser.add_argument("--side", type=int, default=256, help="of the square matrices")
    parser.add_argument("--runs", type=int, default=16, help="of which the best counts")
    parser.add_argument("--oclgrind", action="store_true", help="time Oclgrind too; choose small sizes")
    options = parser.parse_args()
    sizes = options.count, options.side

    native = measure([], *sizes, options.runs)
    print(" " * 16 + "".join(f"{name:>12}" for name in [*native, "geomean"]))
    print(f"{'native':<16}" + "".join(f"{seconds * 1e3:>9.3f} ms" for seconds, _ in native.values()))
    for label, checks in ("bounds", "bounds"), ("all checks", "host,bounds,uninitialized,races,barriers"):
        checked = measure([options.cleat, "check", "--checks", checks, "--"], *sizes, options.runs)
        if any(checked[name][1] != native[name][1] for name in native):
            sys.exit(f"the results differ: {checked} and {native}")
        print_ratios(label, checked, native)
    if options.oclgrind:
        interpreted = measure(["oclgrind", "--data-races", "--uninitialized"], *sizes, 1)
        print_ratios("Oclgrind / all", interpreted, checked)


if __name__ == "__main__":
    main()
