"""The files that the benchmarks of whole processes sum, and their peer."""
import sys
from pathlib import Path

import numpy

NUMPY_SUM = [sys.executable, "-c",
             "import sys, numpy; print(float(numpy.load(sys.argv[1], mmap_mode='r').sum()))"]


def write_values(path: Path, size: int, is_wide: bool = False) -> None:
    """`size` bytes of normal doubles, or of wide ones, whose exponents span the whole range."""
    random = numpy.random.default_rng(1)
    count = size // 8
    block = random.normal(size=min(count, 1_000_000))
    if is_wide:
        block *= 10.0 ** random.integers(-290, 290, len(block))
    with open(path, "wb") as file:
        header = {"descr": "<f8", "fortran_order": False, "shape": (count,)}
        numpy.lib.format.write_array_header_1_0(file, header)
        for first in range(0, count, len(block)):
            file.write(block[:count - first])
