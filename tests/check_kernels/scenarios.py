"""scenarios.py NAME [ARGUMENT]: programs whose findings depend on what the host does around its launches."""
import ctypes
import sys
from ctypes import byref, c_char_p, c_size_t, c_void_p
from pathlib import Path

import numpy as np
from device import Device, Local, call, handles, library

SOURCE = """__kernel void fill(__global int* out) { out[get_global_id(0)] = 1; }
__kernel void twice(__global const int* in, __global int* out) {
    out[get_global_id(0)] = 2 * in[get_global_id(0)];
}
"""
ONES = np.ones(512, np.int32)


def kernels(device):
    program = device.build(SOURCE)
    return device.kernel(program, "fill"), device.kernel(program, "twice")


def copy(device, source, target, size):
    call("clEnqueueCopyBuffer", device.queue, source, target, c_size_t(0), c_size_t(0), c_size_t(size),
         0, None, None)


def short_launch(device):
    out, staging = device.empty(4000000), device.empty(4000000)
    device.launch(kernels(device)[0], [512], None, out)
    copy(device, out, staging, 4000000)
    device.read(staging, 1000000)


def written_in_pieces(device):
    """By a launch, the host, a launch on a sub-buffer and another queue, and behind a user event."""
    fill, twice = kernels(device)
    data, out, late = device.empty(3 * 2048), device.empty(3 * 2048), device.empty(2048)
    device.launch(fill, [512], None, data)
    device.read(data, 512)
    device.write(data, ONES, 2048)
    other = device.new_queue()
    device.launch(fill, [512], None, device.part(data, 4096, 2048), queue=other)
    call("clFinish", other)
    device.launch(twice, [1536], None, data, out)
    print(device.read(out, 1536).sum())
    gate = device.make("clCreateUserEvent", "Event", device.context)
    device.launch(twice, [512], None, late, out, after=[gate])
    device.write(late, ONES * 2, queue=other)
    call("clSetUserEventStatus", gate, 0)
    print(device.read(out, 512).sum())


def many_launches(device):
    """More than there are generations of race cells, each with other work-items on the same elements."""
    program = device.build("__kernel void turn(__global int* data, int by) {"
                           "    data[(get_global_id(0) + by) % 512]++; }")
    turn, data = device.kernel(program, "turn"), device.upload(ONES)
    for by in range(40):
        device.launch(turn, [512], [64], data, by * 7)
    print(device.read(data, 512).sum())


def full_local_memory(device):
    """No room is left beside the tile, and there are more groups than slots for their shadows."""
    program = device.build("""__kernel void mirror(__global int* out, __local int* tile) {
        tile[get_local_id(0)] = 1;
        if (get_group_id(0) != 30) barrier(CLK_LOCAL_MEM_FENCE);
        out[get_global_id(0)] = tile[15 - get_local_id(0)] + 1; }""")
    device.launch(device.kernel(program, "mirror"), [512], [16], device.upload(ONES),
                  Local(device.number(0x1023) - 1024))


def overrun(device, program):
    device.launch(device.kernel(program, "fill"), [16, 40], [8, 8], device.upload(ONES[:15]))


def included(device, folder):
    header = Path(folder) / "store.h"
    header.write_text("void store(__global int* out) {\n    out[get_global_id(0)] = VALUE;\n}\n")
    program = device.build('#include "store.h"\n__kernel void fill(__global int* out) { store(out); }',
                           f"-I {folder} -D VALUE=3")
    header.unlink()
    overrun(device, program)


def linked(device):
    header = device.source("typedef struct { int value; } Cell;\nvoid store(__global Cell* out);")
    units = [device.source('#include "cell.h"\n' + text) for text in (
        "__kernel void fill(__global Cell* out) { store(out); }",
        "\nvoid store(__global Cell* out) { out[get_global_id(0)].value = 1; }")]
    for unit in units:
        call("clCompileProgram", unit, 1, byref(device.id), None, 1, byref(header),
             byref(c_char_p(b"cell.h")), None, None)
    overrun(device, device.make("clLinkProgram", "Program", device.context, 1, byref(device.id), None, 2,
                                handles(*units), None, None))


def save_binary(device, path):
    program, size = device.build(SOURCE), c_size_t()
    call("clGetProgramInfo", program, 0x1165, c_size_t(8), byref(size), None)
    binary = ctypes.create_string_buffer(size.value)
    call("clGetProgramInfo", program, 0x1166, c_size_t(8), byref(ctypes.cast(binary, c_void_p)), None)
    Path(path).write_bytes(binary.raw)


def load_binary(device, path, count="15"):
    binary = Path(path).read_bytes()
    program = device.build(device.make("clCreateProgramWithBinary", "Program", device.context, 1,
                                       byref(device.id), byref(c_size_t(len(binary))),
                                       byref(c_char_p(binary)), None))
    device.launch(device.kernel(program, "fill"), [int(count)], None, device.upload(ONES[:15]))


def invalid_launch(device):
    try:
        device.launch(kernels(device)[0], [500], [64], device.empty(2048))
    except RuntimeError as error:
        print(error)


def queries(device):
    fill, event, out = kernels(device)[0], c_void_p(), device.empty(2048)
    device.launch(fill, [512], None, out, event=event)
    call("clWaitForEvents", 1, byref(event))
    arguments, command = ctypes.c_uint(), ctypes.c_uint()
    call("clGetKernelInfo", fill, 0x1191, c_size_t(4), byref(arguments), None)
    call("clGetEventInfo", event, 0x11D1, c_size_t(4), byref(command), None)
    library.clReleaseEvent(event)
    print(arguments.value, command.value, device.read(out, 512).sum())


if __name__ == "__main__":
    with Device() as opened:
        globals()[sys.argv[1]](opened, *sys.argv[2:])
