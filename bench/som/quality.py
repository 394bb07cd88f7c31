#!/usr/bin/env python3
"""quality.py CLEAT [SEED]...: trains a 30 x 30 map on Fashion-MNIST's test images, with default settings.

It works out both errors again from the codebook, in float64, and fails if they differ from those that cleat
reports or miss their targets. The images come from Debian's dataset-fashion-mnist.
"""
import gzip
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy

IMAGES = Path("/usr/share/datasets/fashion-mnist/t10k-images-idx3-ubyte.gz")
SIDE = 30
TARGETS = (3.95, 0.12)


def errors_of(rows, codebook):
    rows, units = rows.astype(float), codebook.reshape(SIDE * SIDE, -1).astype(float)
    best, second = numpy.argsort((units * units).sum(1) - 2 * rows @ units.T, axis=1, kind="stable").T[:2]
    steps = numpy.abs(numpy.subtract(numpy.divmod(best, SIDE), numpy.divmod(second, SIDE))).max(0)
    return numpy.linalg.norm(rows - units[best], axis=1).mean(), numpy.mean(steps > 1)


def main():
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    cleat, *seeds = sys.argv[1:]
    rows = numpy.frombuffer(gzip.decompress(IMAGES.read_bytes()), "u1", offset=16).reshape(-1, 784) / 255
    print("| Seed | Quantization error | Topographic error | Whole command |")
    print("| --- | --- | --- | --- |")
    missed = False
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        numpy.save(folder / "rows.npy", rows.astype("f4"))
        for seed in seeds or ["1", "2", "3"]:
            command = [cleat, "som", "train", folder / "rows.npy", "--map", f"{SIDE}x{SIDE}",
                       "--seed", seed, "--epochs", "10", "--out", folder, "--json"]
            start = time.perf_counter()
            result = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
            seconds = time.perf_counter() - start
            reported = result["quantization_error"], result["topographic_error"]
            errors = errors_of(rows, numpy.load(folder / "codebook.npy"))
            if not numpy.allclose(reported, errors, rtol=0, atol=3e-4):
                sys.exit(f"wrong result: cleat reports {reported}, and its codebook has {errors}")
            print(f"| {seed} | {errors[0]:.3f} | {errors[1]:.3f} | {seconds:.1f} s |", flush=True)
            missed |= any(numpy.greater(errors, TARGETS))
    if missed:
        sys.exit(f"above the targets of {TARGETS}")


if __name__ == "__main__":
    main()
