#!/usr/bin/env python3
"""Times whole runs of cleat carve with a warm kernel cache: job.py CLEAT JOB.nc FLAG..."""
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

RUNS = 5


def median_seconds(command):
    times = []
    for _ in range(1 + RUNS):
        start = time.perf_counter()
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        times.append(time.perf_counter() - start)
    return statistics.median(times[1:])


def main():
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    cleat, *job = sys.argv[1:]
    print("| Spacing | Output | Whole process |\n| --- | --- | --- |")
    with tempfile.TemporaryDirectory() as folder:
        for spacing, output in [("0.25", "part.stl"), ("0.1", "part.png"), ("0.02", None)]:
            saving = ["--out", Path(folder) / output] if output else []
            seconds = median_seconds([cleat, "carve", *job, "--spacing", spacing, *saving])
            print(f"| {spacing} mm | {output or 'none'} | {seconds:.2f} s |", flush=True)


if __name__ == "__main__":
    main()
