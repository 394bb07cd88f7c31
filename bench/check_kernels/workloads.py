"""workloads.py COUNT SIDE RUNS: prints as JSON the best seconds of each workload, and a sum of its result."""
import ctypes
import json
import sys
import time
from ctypes import byref, c_float, c_size_t
from pathlib import Path

import numpy as np

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parents[1] / "tests" / "check_kernels"))
from device import Device, call  # noqa: E402

clblast = ctypes.CDLL("libclblast.so.1")


def sgemm(device, a, b, product, side):
    row_major, as_it_is, n, zero = 101, 111, c_size_t(side), c_size_t(0)
    status = clblast.CLBlastSgemm(row_major, as_it_is, as_it_is, n, n, n, c_float(1), a, zero, n, b, zero, n,
                                  c_float(0), product, zero, n, byref(device.queue), None)
    assert status == 0, status


def main(count, side, runs):
    values = np.random.default_rng(1).random(max(count, side * side), np.float32)
    results = {}
    with Device() as device:
        program = device.build((HERE / "workloads.cl").read_text())
        add, multiply, reduce = (device.kernel(program, name) for name in ("add", "multiply", "reduce"))
        x, y, out = device.upload(values), device.upload(values[::-1].copy()), device.empty(values.nbytes)
        workloads = {"add": lambda: device.launch(add, [count], [256], x, y, out),
                     "multiply": lambda: device.launch(multiply, [side, side], [16, 16], x, y, out, side),
                     "reduce": lambda: device.launch(reduce, [count], [256], x, out),
                     "sgemm": lambda: sgemm(device, x, y, out, side)}
        for name, work in workloads.items():
            times = []
            for _ in range(runs + 1):  # the first one compiles
                start = time.perf_counter()
                work()
                call("clFinish", device.queue)
                times.append(time.perf_counter() - start)
            results[name] = [min(times[1:]), float(device.read(out, count // 256, dtype=np.float32).sum())]
        clblast.CLBlastClearCache()  # its release at exit crashes Oclgrind
    print(json.dumps(results))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
