#!/usr/bin/env python3
"""files.py CLEAT GIGABYTES [FOLDER]: times `cleat sum` and NumPy, as whole processes, on a .npy file.

The file is written to FOLDER (default: the temporary folder), read from the page cache, and removed.
"""
import math
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from values import NUMPY_SUM, write_values

TURNS = 5


def run_timed(command):
    """The command's seconds, the number that it prints, and its peak resident megabytes."""
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"{command[0]} failed")
    return time.perf_counter() - start, float(output), usage.ru_maxrss / 1000


def main():
    if len(sys.argv) not in (3, 4):
        sys.exit(__doc__)
    cleat, gigabytes = sys.argv[1], int(sys.argv[2])
    with tempfile.TemporaryDirectory(dir=sys.argv[3] if len(sys.argv) == 4 else None) as folder:
        path = Path(folder) / "values.npy"
        write_values(path, gigabytes * 10 ** 9)
        os.sync()
        commands = [[cleat, "sum", path], [*NUMPY_SUM, path]]
        turns = [[run_timed(command) for command in commands] for _ in range(1 + TURNS)][1:]
    ours, numpys = (statistics.median(turn[side][0] for turn in turns) for side in (0, 1))
    (_, our_sum, resident), (_, numpy_sum, _) = turns[-1]
    if not math.isclose(our_sum, numpy_sum, rel_tol=1e-9):
        sys.exit(f"wrong result: {our_sum} beside {numpy_sum}")
    print("| File | cleat sum | NumPy | cleat's peak resident memory |")
    print("| --- | --- | --- | --- |")
    print(f"| {gigabytes} GB | {ours:.2f} s | {numpys:.2f} s ({numpys / ours:.2f}x) | {resident:.0f} MB |")


if __name__ == "__main__":
    main()
