"""PyOpenCL's reduce, scan and sort, compared with NumPy's."""
import numpy
import pyopencl
import pyopencl.array
from pyopencl.algorithm import RadixSort
from pyopencl.scan import InclusiveScanKernel

context = pyopencl.create_some_context(interactive=False)
queue = pyopencl.CommandQueue(context)
numbers = numpy.random.default_rng(1).integers(0, 1000, 20_000, dtype=numpy.int32)

total = pyopencl.array.sum(pyopencl.array.to_device(queue, numbers)).get()
scan = InclusiveScanKernel(context, numpy.int32, "a+b", "0")
scanned = scan(pyopencl.array.to_device(queue, numbers)).get()
sort = RadixSort(context, "int *keys", key_expr="keys[i]", sort_arg_names=["keys"])
(ordered,), _ = sort(pyopencl.array.to_device(queue, numbers), key_bits=10)

assert total == numbers.sum()
assert (scanned == numbers.cumsum()).all()
assert (ordered.get() == numpy.sort(numbers)).all()
print(total, scanned[-1])
