#!/usr/bin/python3
"""Prints how each command's time and memory grow from a usual input to one ten times as large.

Growth leaves out what the smallest input costs, so 10 is in step with the input and 100 is quadratic.
"""
import argparse
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from workloads import WORKLOADS

# Smaller differences from the smallest input are noise.
LEAST_SECONDS = 0.05
LEAST_MEGABYTES = 4


def run_once(command, counts_cpu):
    """Seconds, and the peak resident memory of the largest process in MB."""
    with tempfile.TemporaryFile() as messages:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=messages)
        _, process.returncode, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        if process.returncode != 0:
            messages.seek(0)
            sys.exit(f"{command} failed:\n{messages.read().decode()}")
    return usage.ru_utime + usage.ru_stime if counts_cpu else seconds, usage.ru_maxrss / 1000


def measure(prepare, count, options):
    """The better of two runs: the first may have to build kernels."""
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        # A child's peak memory starts from its parent's, so another process makes the input.
        with ProcessPoolExecutor(1) as maker:
            words = ["cleat", *maker.submit(prepare, count).result()]
        command = [str(options.cleat if word == "cleat" else word) for word in words]
        runs = [run_once(command, options.cpu_time) for _ in range(2)]
    return [min(values) for values in zip(*runs)]


def growth(least, usual, large, noise):
    if large - least < noise:
        return "none"
    return f"{(large - least) / (usual - least):.1f}x" if usual - least >= noise else "-"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="*", default=[""], help="parts of the titles to run")
    parser.add_argument("--cleat", type=lambda text: Path(text).resolve(),
                        default=Path(__file__).resolve().parents[2] / "build" / "bin" / "cleat")
    parser.add_argument("--cpu-time", action="store_true", help="count CPU time, as on a busy machine")
    options = parser.parse_args()

    print("| Input | Usual size | Seconds | At 10x | Growth | Host MB | At 10x | Growth |")
    print("|---|" + "--:|" * 7)
    for title, usual, least, prepare in WORKLOADS:
        if any(part in title for part in options.only):
            times, peaks = zip(*(measure(prepare, count, options) for count in (least, usual, 10 * usual)))
            cells = [title, f"{usual:,}",
                     f"{times[1]:.2f}", f"{times[2]:.2f}", growth(*times, LEAST_SECONDS),
                     f"{peaks[1]:.0f}", f"{peaks[2]:.0f}", growth(*peaks, LEAST_MEGABYTES)]
            print("|", " | ".join(cells), "|", flush=True)
    print("\nGrowth leaves out the cost of the smallest input. A dash: too small to tell.")


if __name__ == "__main__":
    main()
