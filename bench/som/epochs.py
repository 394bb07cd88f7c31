#!/usr/bin/env python3
"""epochs.py CLEAT gpu|cpu [ROWS,FEATURES,SIDE]...: times `cleat som train` beside the same batch algorithm.

The peers are PyTorch on a GPU, in float32 and with TF32, and NumPy on a CPU. All start from one codebook, and
have to end with the same quantization error.
A time is the mean of epochs 2 to 10, from the best of three runs.
"""
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy

EPOCHS = 10
RUNS = 3
WORKLOADS = ["60000,784,50", "1000000,32,32"]


def clustered_rows(count, features):
    random = numpy.random.default_rng(1)
    centers = random.normal(size=(100, 8))
    places = centers[random.integers(100, size=count)] + random.normal(0, 0.5, (count, 8))
    rows = places.astype("f4") @ random.normal(size=(8, features)).astype("f4")
    return rows + random.standard_normal((count, features), "f4")


class TorchPeer:
    def __init__(self, tf32: bool) -> None:
        import torch
        self.name = "PyTorch, TF32" if tf32 else "PyTorch, float32"
        self.tf32 = tf32
        self.module = torch
        self.wait = torch.cuda.synchronize

    def upload(self, array):
        self.module.backends.cuda.matmul.allow_tf32 = self.tf32
        return self.module.from_numpy(array).cuda()

    def best_units(self, rows, codebook):
        return self.module.addmm((codebook * codebook).sum(1), rows, codebook.T, alpha=-2).argmin(1)

    def tally(self, rows, best, codebook):
        sums = self.module.zeros_like(codebook).index_add_(0, best, rows)
        return sums, self.module.bincount(best, minlength=len(codebook)).float()


class NumpyPeer:
    name = "NumPy"
    module = numpy

    def __init__(self):
        if "openblas" not in Path("/proc/self/maps").read_text():
            sys.exit("this NumPy does not use OpenBLAS (Debian: libopenblas0-pthread)")

    def wait(self):
        pass

    def upload(self, array):
        return array

    def best_units(self, rows, codebook):
        """In blocks, whose scores stay in the cache."""
        norms, factors = (codebook * codebook).sum(1), -2 * codebook.T
        best = []
        for first in range(0, len(rows), 2048):
            scores = rows[first:first + 2048] @ factors
            scores += norms
            best.append(scores.argmin(1))
        return numpy.concatenate(best)

    def tally(self, rows, best, codebook):
        counts = numpy.bincount(best, minlength=len(codebook))
        groups = numpy.split(numpy.argsort(best.astype("u2"), kind="stable"), counts.cumsum()[:-1])
        return numpy.stack([rows.take(group, 0).sum(0) for group in groups]), counts.astype("f4")


def run_peer(peer, rows, start, side):
    """Each epoch's seconds, and the quantization error."""
    places = numpy.stack(numpy.divmod(numpy.arange(side * side), side), axis=1)
    squared = peer.upload(((places[:, None] - places) ** 2).sum(2).astype("f4"))
    rows, codebook = peer.upload(rows), peer.upload(start)
    seconds = []
    for radius in numpy.linspace(side / 2, 1, EPOCHS).tolist():
        peer.wait()
        begin = time.perf_counter()
        sums, counts = peer.tally(rows, peer.best_units(rows, codebook), codebook)
        weights = peer.module.exp((squared * (-2 / radius**2)).clip(-3)) * (squared <= radius**2)
        totals = (weights @ counts)[:, None]
        codebook = peer.module.where(totals > 0, weights @ sums / totals.clip(1e-9), codebook)
        peer.wait()
        seconds.append(time.perf_counter() - begin)
    errors = ((rows - codebook[peer.best_units(rows, codebook)]) ** 2).sum(1) ** 0.5
    return seconds, float(errors.mean())


def run_cleat(cleat, device, folder, side):
    command = [cleat, "som", "train", folder / "rows.npy", "--map", f"{side}x{side}", "--epochs", str(EPOCHS),
               "--init", folder / "start.npy", "--out", folder, "--device", device, "--json"]
    result = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
    return result["epoch_seconds"], result["quantization_error"]


def compare(cleat, device, peers, count, features, side):
    rows = clustered_rows(count, features)
    start = rows[:side * side].copy()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        numpy.save(folder / "rows.npy", rows)
        numpy.save(folder / "start.npy", start)
        runs = [(run_cleat(cleat, device, folder, side),
                 *(run_peer(peer, rows, start, side) for peer in peers))
                for _ in range(RUNS)]
    errors = [error for _, error in runs[-1]]
    if not all(abs(errors[0] / error - 1) < 2e-3 for error in errors):
        sys.exit(f"wrong result: the quantization errors are {errors}")
    ours, *theirs = (min(numpy.mean(seconds[1:]) for seconds, _ in of_one) for of_one in zip(*runs))
    cells = [f"{count:,} x {features}", f"{side} x {side}", f"{1e3 * ours:.2f} ms",
             *(f"{1e3 * seconds:.2f} ms ({seconds / ours:.2f}x)" for seconds in theirs),
             ", ".join(f"{error:.5f}" for error in errors)]
    print(f"| {' | '.join(cells)} |", flush=True)


def main():
    if len(sys.argv) < 3 or sys.argv[2] not in ("gpu", "cpu"):
        sys.exit(__doc__)
    cleat, device, *workloads = sys.argv[1:]
    peers = [TorchPeer(False), TorchPeer(True)] if device == "gpu" else [NumpyPeer()]
    print(f"| Data | Map | cleat | {' | '.join(peer.name for peer in peers)} | Quantization errors |")
    print("| --- " * (4 + len(peers)) + "|")
    for workload in workloads or WORKLOADS:
        compare(cleat, device, peers, *map(int, workload.split(",")))


if __name__ == "__main__":
    main()
