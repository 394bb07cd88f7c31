"""Runs random kernels natively and under the checker, and prints each seed that goes wrong."""
import argparse
import os
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from checked import HERE, checked, marked_lines, reported_lines
from generator import program
from programs import run


def unchecked(path, *launcher):
    return run(*launcher, sys.executable, "-B", HERE / "run_kernels.py", path)


def harm_done(path, judge):
    """What the checker does wrong with a correct program, or None."""
    original = unchecked(path)
    if original.returncode != 0:
        return f"the driver fails without the checker, with status {original.returncode}"
    done = checked("run_kernels.py", path)
    if (done.returncode, done.findings, done.report["unchecked"]) != (0, [], []):
        return f"status {done.returncode}\n{done.stderr}"
    # PoCL miscompiles some of these kernels by itself, so the judge settles a difference.
    if done.stdout != original.stdout and not (judge and done.stdout == unchecked(path, *judge).stdout):
        return f"the results differ\nnative:  {original.stdout}checked: {done.stdout}"
    return None


def fault_missed(path):
    """How the report differs from the planted faults, or None."""
    # PoCL appends these flags, and so runs the form without branches that a GPU gets.
    done = checked("run_kernels.py", path, checks="bounds,barriers",
                   env={"POCL_EXTRA_BUILD_FLAGS": "-DTWIN_BRANCHES=0"})
    planted = marked_lines(path.read_text())
    if reported_lines(done) != planted or [found["count"] for found in done.findings] != [1] * len(planted):
        return f"planted {sorted(planted)}\n{done.stderr}"
    return None


def failures(seeds, has_faults, folder, judge=()):
    """One program holds all these seeds. If it fails, each runs alone, and its source stays in `folder`."""
    path = folder / f"{'faulty' if has_faults else 'correct'}_{seeds[0]}_{seeds[-1]}.cl"
    path.write_text(program(seeds, has_faults))
    try:
        problem = fault_missed(path) if has_faults else harm_done(path, judge)
    except subprocess.TimeoutExpired as error:
        problem = f"it did not end within {error.timeout:.0f} s"
    alone = [failure for seed in seeds if problem and len(seeds) > 1
             for failure in failures([seed], has_faults, folder, judge)]
    if alone or not problem:
        path.unlink()
        return alone
    return [f"FAILED {path}: {problem}"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("first", type=int, help="the first seed")
    parser.add_argument("count", type=int, help="the number of seeds")
    parser.add_argument("--faulty", action="store_true", help="plant a fault in each kernel, and expect it")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--batch", type=int, default=5, help="seeds in one program")
    parser.add_argument("--keep", type=Path, help="the folder for the sources that fail")
    parser.add_argument("--judge", type=shlex.split, default=(),
                        help="runs a program on another driver, such as oclgrind or 'env CLEAT_DEVICE=gpu'")
    options = parser.parse_args()
    folder = options.keep or Path(tempfile.mkdtemp(prefix="cleat-seeds-"))
    folder.mkdir(parents=True, exist_ok=True)
    seeds = range(options.first, options.first + options.count)
    batches = [seeds[start:start + options.batch] for start in range(0, len(seeds), options.batch)]
    failed = 0
    with ThreadPoolExecutor(options.jobs) as pool:
        results = pool.map(lambda batch: failures(batch, options.faulty, folder, options.judge), batches)
        for batch, found in zip(batches, results):
            failed += len(found)
            print(*found, f"{batch[-1] + 1 - options.first} seeds run, {failed} failed", sep="\n", flush=True)
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main())
