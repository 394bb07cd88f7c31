#!/usr/bin/env python3
"""all_devices.py CLEAT [FOLDER]: commands with `--device all`, beside the first device alone.

Whole processes are timed, each job grown until it takes over a second. Files go to FOLDER (default: the
temporary folder). Every run's time is shown, and the shortest are compared.
"""
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy

TURNS = 2
LEAST_SECONDS = 1.2


class Run(NamedTuple):
    seconds: float
    result: dict[str, Any]


class Job(NamedTuple):
    name: str
    words: str  # the last takes a size, to which the time is roughly in proportion
    first_size: int  # of next to no work for a CPU
    same_key: str  # of a result that no choice of devices may change

    def words_for(self, size: int) -> str:
        return f"{self.words} {size}"


def run(cleat: str, words: str, device: str) -> Run:
    start = time.perf_counter()
    output = subprocess.run([cleat, *words.split(), "--json", "--device", device], stdout=subprocess.PIPE,
                            check=True).stdout
    return Run(time.perf_counter() - start, json.loads(output))


def jobs_in(folder: Path) -> list[Job]:
    numpy.save(folder / "rows.npy", numpy.random.default_rng(1).random((20_000, 128), "f4"))
    draw = "mandelbrot --size 2048x2048"
    return [Job("mandelbrot, float", f"{draw} --method float --iterations", 100, "inside"),
            Job("mandelbrot, double", f"{draw} --method double --iterations", 100, "inside"),
            Job("sum", "sum --iota", 10 ** 7, "sum"),
            Job("som", f"som train {folder}/rows.npy --map 50x50 --out {folder}/map --epochs", 1, "count")]


def size_for_a_second(cleat: str, job: Job, on_gpu: bool) -> int:
    size = job.first_size * (200 if on_gpu else 1)
    run(cleat, job.words_for(size), "all")  # fills the caches of kernels
    start_up = seconds = run(cleat, job.words_for(size), "0").seconds
    while seconds < LEAST_SECONDS:
        work = seconds - start_up
        size *= min(8, max(2, round((1.3 * LEAST_SECONDS - start_up) / max(work, 0.01))))
        seconds = run(cleat, job.words_for(size), "0").seconds
    return size


def describe_runs(runs: Sequence[Run]) -> str:
    """With the last run's time for drawing, and its launches, where the command reports them."""
    text = ", ".join(f"{one.seconds:.3f}" for one in runs) + " s"
    result = runs[-1].result
    if "inside" in result:
        launches = " + ".join(str(device["launches"]) for device in result["devices"])
        text += f" (drawing {result['seconds']:.3f} s, {launches} launches)"
    return text


def describe_shares(result: dict[str, Any]) -> str:
    shares = [device["share"] if "share" in device else device["count"] / result["count"]
              for device in result.get("devices", [])]
    return " + ".join(f"{share:.2%}" for share in shares) or "not reported"


def main() -> None:
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    cleat = sys.argv[1]
    listing = subprocess.run([cleat, "devices", "--json"], stdout=subprocess.PIPE, check=True).stdout
    on_gpu = json.loads(listing)["devices"][0]["kind"] == "gpu"
    print("| Job | The first device | All devices | Time against the first | Shares |")
    print("| --- " * 5 + "|")
    with tempfile.TemporaryDirectory(dir=sys.argv[2] if len(sys.argv) == 3 else None) as folder:
        for job in jobs_in(Path(folder)):
            size = size_for_a_second(cleat, job, on_gpu)
            words = job.words_for(size)
            alone, together = zip(*([run(cleat, words, choice) for choice in ("0", "all")]
                                    for _ in range(TURNS)))
            if len({one.result[job.same_key] for one in alone + together}) != 1:
                sys.exit(f"wrong result: {alone} beside {together}")
            ratio = min(one.seconds for one in together) / min(one.seconds for one in alone)
            print(f"| {job.name}, {job.words.split()[-1]} {size} | {describe_runs(alone)} |"
                  f" {describe_runs(together)} | {ratio:.2f}x | {describe_shares(together[-1].result)} |",
                  flush=True)


if __name__ == "__main__":
    main()
