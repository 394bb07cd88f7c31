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

# Statements that compute with what is partly unset, and use only the rest.
PARTIAL = ["int some; if (lane % 2) some = {0}; const int more = some + 1; sum += lane % 2 ? more : {1};",
           "int some[4]; for (int at = 0; at <= lane % 4; at++) some[at] = {0}; sum += some[lane % 4];",
           "int4 some; some.xz = (int2)({0}, {1}); some = (some + 1).zwxy; sum += some.x - some.z;",
           "Quad some, copy; some.first = {0}; some.rest[lane % 3] = {1}; copy = some; "
           "sum += copy.first + pick(copy.rest, lane % 3);"]

# Conditions that are the same for a whole group. No compiler can prove that of the last three.
AGREED = ["get_group_id(0) == 0", "get_group_id(0) == 1", "one == 1", "one == 2", "in[get_group_id(0)] > 0",
          "id / 64 == 1", "id < 64", "tile[5] % 2"]
PARAMETERS = "__global const int* in, __global const int* frozen, __local int* tile, int one"
START = ["const int id = get_global_id(0), lane = get_local_id(0);", "int own[8] = {id, lane};",
         "__global const int* walker = in;"]
BARRIER = "barrier(CLK_LOCAL_MEM_FENCE);"


class Generator:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.name = f"seed_{seed}"
        self.helpers = []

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
        if kind == 0 and self.random.randrange(2):
            return f"{{ {self.random.choice(PARTIAL).format(self.value(1), self.value(1))} }}"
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
        kind = self.random.randrange(6)
        if kind < 3:
            return f"{BARRIER} tile[lane] = sum & 65535; {BARRIER}"
        if kind == 3:
            return (f"{BARRIER} if (lane == 0) tile[7] = 0; {BARRIER} atomic_add(&tile[7], sum & 255); "
                    f"{BARRIER}")
        return (f"{BARRIER} for (int reach = get_local_size(0) / 2; reach > 0; reach /= 2) {{ "
                f"if (lane < reach) tile[lane] = (tile[lane] + tile[lane + reach]) & 65535; {BARRIER} }}")

    def call(self, depth):
        body = self.together(depth - 1, "return sum + 1;")
        self.helpers.append("\n".join([
            f"int {self.name}_{len(self.helpers)}({PARAMETERS}, int sum) {{", *START, body,
            self.ending("return sum + 2;"), f"return (sum + {self.value(1)}) & 65535;", "}\n"]))
        call = f"{self.name}_{len(self.helpers) - 1}(in, frozen, tile, one, sum)"
        return self.random.choice([f"sum = {call};", f"{{ const int got = {call}; sum ^= got; }}",
                                   f"own[lane % 8] = {call};", f"if ({call} % 2) sum += 3;"])

    def together(self, depth, *jumps):
        """Statements with barriers, which the whole group runs or skips. It may leave by any of `jumps`."""
        kind = self.random.randrange(9) if depth > 0 else 0
        agreed = self.random.choice(AGREED)
        if kind == 0:
            first = self.exchange()
        elif kind == 1:
            first = self.call(depth)
        elif kind == 2:
            other = self.together(depth - 1, *jumps) if self.random.randrange(3) == 0 else "sum++;"
            first = f"if ({agreed}) {{ {self.together(depth - 1, *jumps)} }} else {{ {other} }}"
        elif kind == 3:
            head = self.random.choice(["int pass = lane; pass < 128; pass += 64",
                                       "int pass = 0; pass < one + get_group_id(0); pass++",
                                       "int pass = 0; pass < get_group_id(0); pass++"])
            first = f"for ({head}) {{ {self.together(depth - 1, *jumps, 'break;', 'continue;')} }}"
        elif kind == 4:
            body = self.together(depth - 1, *jumps, "break;", "continue;")
            first = f"{{ int left = one + ({agreed}); do {{ {body} }} while (--left > 0); }}"
        elif kind == 5:
            cases = [self.together(depth - 1, *jumps, "break;"), self.together(0)]
            first = (f"switch (({agreed}) + get_group_id(0)) {{ case 0: {cases[0]} "
                     f"{self.random.choice(['', 'break;'])} case 1: {cases[1]} break; default: sum++; }}")
        elif kind == 6:
            label = f"past_{self.random.randrange(1 << 30)}"
            first = f"{self.together(depth - 1, *jumps, f'goto {label};')} {label}: sum++;"
        else:
            first = f"if ({agreed}) {self.random.choice(jumps)} {self.together(depth - 1, *jumps)}"
        tails = ["", f" if (lane == 0) sum += {self.value(1)};", " sum ^= tile[3];"]
        return first + self.random.choice(tails)

    def ending(self, jump):
        """No barrier follows, so single work-items may leave."""
        return self.random.choice(["", "", f"if (lane % 3 == 1) {jump}", f"if (lane != 0) {jump}"])

    def fault(self):
        form, length = self.random.choice(READS[:-1])
        index = self.random.choice([-1, length, length + self.random.randrange(1 << 20)])
        return f"sum += {form.format(f'id == {self.random.randrange(128)} ? {index} : 0')}; // out-of-bounds"

    def kernel(self, has_fault, statements):
        """Its helpers come first. A fault lies before every return."""
        lines = [self.statement(2) for _ in range(statements)]
        lines.insert(self.random.randrange(len(lines) + 1), self.together(3, "return;"))
        tile = self.random.choice(["__local int tile[64];", "__local int* tile = scratch;"])
        store = self.random.choice(["", "if (lane == 0) "]) + "out[id] = sum + own[id % 8];"
        return "".join(self.helpers) + "\n".join([
            f"__kernel void {self.name}(__global const int* in, __global const int* frozen, "
            "__global int* out, __local int* scratch, int one) {",
            tile, *START, "int sum = 0;", "tile[lane] = id;", BARRIER, *[self.fault()] * has_fault, *lines,
            self.ending("return;"), store, "}\n"])


def program(seeds, has_faults, statements=3):
    return HEAD + "".join(Generator(seed).kernel(has_faults, statements) for seed in seeds)
