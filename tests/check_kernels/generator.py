"""Seeded random kernels for run_kernels.py. They are correct, apart from one fault that can be planted."""
import random

HEAD = """typedef struct { int first; int rest[3]; } Quad;
int pick(const int* values, int index) { return values[index]; }
__global const int* shifted(__global const int* pointer, int by) { return pointer + by; }
"""
# Each form, with the number of indexes that are valid in it.
READS = [("in[{}]", 128), ("*(in + ({}))", 128), ("*shifted(in, {})", 128),
         ("(id % 2 ? in : frozen)[{}]", 128), ("vload4({}, in).z", 32),
         ("((__global const int2*)in)[{}].y", 64), ("as_int(as_float(frozen[{}]))", 128),
         ("((__global const Quad*)in)[{}].rest[2]", 32), ("own[{}]", 8), ("tile[{}]", 64), ("walker[{}]", 64)]
STORES = ["own[{index}] = {value};", "own[{index}] += {value};", "*(own + ({index})) ^= {value};"]


class Generator:
    def __init__(self, seed):
        self.random = random.Random(seed)

    def index(self, length, depth):
        return f"(uint)({self.value(depth - 1)}) % {length}"

    def value(self, depth):
        kind = self.random.randrange(5) if depth > 0 else 0
        if kind == 0:
            return self.random.choice(["id", "lane", "(sum & 1023)", str(self.random.randrange(100))])
        if kind == 1:
            return f"(({self.value(depth - 1)} {self.random.choice('+-^|')} {self.value(depth - 1)}) & 65535)"
        if kind == 2:
            return f"pick(own, {self.index(8, depth)})"
        form, length = self.random.choice(READS)
        return f"({form.format(self.index(length, depth))} & 65535)"

    def statement(self, depth):
        kind = self.random.randrange(6 if depth > 0 else 3)
        if kind == 0:
            return f"sum += {self.value(3)};"
        if kind == 1:
            return self.random.choice(STORES).format(index=self.index(8, 2), value=self.value(2))
        if kind == 2:
            return f"walker = {self.random.choice(['in', 'frozen'])} + {self.index(64, 2)};"
        if kind == 3:
            return f"if ({self.value(2)} % 3) {self.statement(depth - 1)} else {self.statement(depth - 1)}"
        if kind == 4:
            return f"for (int turn = 0; turn < lane % 3; turn++) {{ {self.statement(depth - 1)} }}"
        return f"{{ {self.statement(depth - 1)} {self.statement(depth - 1)} }}"

    def exchange(self):
        guard = self.random.choice(["", "if (id / 64 == 1) ",
                                    "for (int turn = lane; turn < 128; turn += 64) "])
        return (f"{guard}{{ barrier(CLK_LOCAL_MEM_FENCE); tile[lane] = sum & 65535; "
                "barrier(CLK_LOCAL_MEM_FENCE); }")

    def fault(self):
        form, length = self.random.choice(READS[:-1])
        index = self.random.choice([-1, length, length + self.random.randrange(1 << 20)])
        return f"sum += {form.format(f'id == {self.random.randrange(128)} ? {index} : 0')}; // out-of-bounds"

    def kernel(self, name, has_fault):
        lines = [self.statement(2) for _ in range(5)]
        for extra in [self.exchange()] + [self.fault()] * has_fault:
            lines.insert(self.random.randrange(len(lines) + 1), extra)
        return "\n".join([
            f"__kernel void {name}(__global const int* in, __global const int* frozen, __global int* out) {{",
            "__local int tile[64];", "const int id = get_global_id(0), lane = get_local_id(0);",
            "int own[8] = {id, lane}, sum = 0;", "__global const int* walker = in;", "tile[lane] = id;",
            "barrier(CLK_LOCAL_MEM_FENCE);", *lines, "out[id] = sum + own[id % 8];", "}\n"])


def program(seeds, has_faults):
    return HEAD + "".join(Generator(seed).kernel(f"seed_{seed}", has_faults) for seed in seeds)
