"""A PyOpenCL program. Any argument adds faults."""
import sys

import numpy
import pyopencl as cl

faulty = len(sys.argv) > 1
context = cl.Context(cl.get_platforms()[0].get_devices()[:1])
queue = cl.CommandQueue(context)
values = numpy.arange(256, dtype=numpy.int32)
buffer = cl.Buffer(context, cl.mem_flags.READ_WRITE, values.nbytes)


def download():
    cl.enqueue_copy(queue, values, buffer)


cl.enqueue_copy(queue, buffer, values[:100] if faulty else values)
download()
cl.enqueue_copy(queue, buffer, values)
program = cl.Program(context, "kernel void twice(global int* data) { data[get_global_id(0)] *= 2; }").build()
program.twice(queue, (250 if faulty else 256,), (64,), buffer)
download()
print(values[3])
