"""Each reader and command, with one quantity to grow. A workload writes its input and gives arguments."""
import json
import struct
import zlib

import numpy as np

WORKLOADS = []


def workload(title, usual, least=1):
    def register(prepare):
        WORKLOADS.append((title, usual, least, prepare))
        return prepare
    return register


def random(*shape):
    return np.random.default_rng(1).random(shape, np.float32)


def save(name, array):
    np.save(name, array)
    return name


def write(name, head, rows, count):
    """The head, and then `count` lines, which cycle through `rows`."""
    with open(name, "w") as file:
        file.write(head)
        file.writelines(rows[index % len(rows)] for index in range(count))
    return name


def table(name, array, names):
    rows = [",".join(f"{cell:.4f}" for cell in row) + "\n" for row in array[:997]]
    return write(name, ",".join(names) + "\n", rows, len(array))


def column_names(count):
    return [f"c{index}" for index in range(count)]


def zigzag(count):
    """Short steps over a square of 100 mm."""
    steps = np.arange(min(count, 200_000))
    return zip(np.abs(steps * 0.05 % 200 - 100), steps * 0.0005)


def save_map(features):
    """A map of one unit in the current folder."""
    save("codebook.npy", random(1, 1, features))
    columns = [{"name": name, "role": "feature"} for name in column_names(features)]
    with open("model.json", "w") as file:
        json.dump({"version": 1, "rows": 1, "columns": 1, "features": features, "hexagonal": False,
                   "toroidal": False, "scaling": None, "input_columns": columns}, file)


@workload("`sum`: numbers in .npy", 20_000_000)
def sum_npy(count):
    return ["sum", save("a.npy", random(count))]


@workload("`sum`: rows of CSV", 1_000_000, 2)
def sum_rows(count):
    return ["sum", table("a.csv", random(count, 2), "uv"), "--column", "v"]


@workload("`sum`: quoted rows with long integers", 50_000, 2)
def sum_quoted(count):
    return ["sum", write("a.csv", "name;v\n", [f'"a; ""b""";{10 ** 30 + 7}\n'], count)]


@workload("`sum`: columns of CSV", 20_000, 2)
def sum_columns(count):
    return ["sum", table("a.csv", random(4, count), column_names(count)), "--column", "C1"]


@workload("`dot`: numbers in C and Fortran order", 2_000_000, 2000)
def dot_orders(count):
    matrix = random(count // 1000, 1000)
    return ["dot", save("a.npy", matrix), save("b.npy", np.asfortranarray(matrix))]


@workload("`run`: elements", 4_000_000)
def run_elements(count):
    source = "kernel void k(global const float* a, global float* b) { b[get_global_id(0)] = *a; }"
    return ["run", write("k.cl", source, [], 0), "--in", "a=" + save("a.npy", random(count)),
            "--out", "b=b.npy"]


@workload("`run`: lines of source", 100_000)
def run_source(count):
    return ["run", write("k.cl", "kernel void k(int n) {}\n", ["// a remark\n"], count),
            "--set", "n=1", "--range", 1]


@workload("`som train`: rows of CSV", 50_000, 2)
def train_rows(count):
    return ["som", "train", table("a.csv", random(count, 8), "abcdefgh"), "--map", "10x10", "--out", "map"]


@workload("`som train`: units", 900, 30)
def train_units(count):
    return ["som", "train", save("a.npy", random(100_000, 8)), "--map", f"30x{count // 30}",
            "--epochs", 3, "--out", "map"]


@workload("`som map`: rows in .npy", 200_000)
def map_rows(count):
    save_map(8)
    return ["som", "map", ".", save("a.npy", random(count, 8))]


@workload("`som map`: features, matched by name", 20_000, 2)
def map_features(count):
    save_map(count)
    return ["som", "map", ".", table("a.csv", random(4, count), column_names(count)[::-1])]


@workload("`carve`: lines of G-code", 100_000)
def carve_moves(count):
    moves = [f"G1 X{x:.3f} Y{y:.3f} Z-1\n" for x, y in zigzag(count)]
    return ["carve", write("a.nc", "F500\n", moves, count), "--stock=0,0,-5,100,100,0",
            "--spacing", 0.5, "--tool", "ball:3"]


@workload("`carve`: cells, saved as STL and PNG", 250_000, 100)
def carve_cells(count):
    job = write("a.nc", "G0 X5 Y5 Z1\nG1 Z-2 F500\nX95 Y95\n", [], 0)
    return ["carve", job, "--stock=0,0,-5,100,100,0", "--spacing", 100 / count ** 0.5, "--tool", "ball:10",
            "--out", "a.stl", "--out", "a.png"]


@workload("`carve --grid`: rows of a path", 100_000, 2)
def carve_path(count):
    rows = [f"{x:.3f},{y:.3f},10\n" for x, y in zigzag(count)]
    return ["carve", write("a.csv", "x,y,z\n", rows, count), "--grid", "100x100x20", "--tool", "sphere:4"]


@workload("`carve --grid`: points", 500_000_000, 100_000)
def carve_points(count):
    width = count // 100_000
    return ["carve", write("a.csv", f"x,y,z\n0,0,50\n{width},999,50\n", [], 0),
            "--grid", f"{width}x1000x100", "--tool", "sphere:60"]


@workload("`ants`: ants", 100_000)
def ants_count(count):
    return ["ants", "--ants", count, "--steps", 20, "--size", "256x256"]


@workload("`ants`: pixels of a world's picture", 1_000_000, 32_000)
def ants_world(count):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    pixels = np.full((count // 1000, 1000, 3), 255, np.uint8)
    pixels[:8, :8], pixels[-8:, -8:] = (255, 0, 0), (0, 255, 0)
    with open("world.png", "wb") as file:
        file.write(b"\x89PNG\r\n\x1a\n"
                   + chunk(b"IHDR" + struct.pack(">IIBBBBB", 1000, len(pixels), 8, 2, 0, 0, 0))
                   + chunk(b"IDAT" + zlib.compress(b"".join(b"\0" + row.tobytes() for row in pixels)))
                   + chunk(b"IEND"))
    return ["ants", "--world", "world.png", "--ants", 1000, "--steps", 10]


@workload("`mandelbrot`: pixels", 250_000, 100)
def mandelbrot_pixels(count):
    side = round(count ** 0.5)
    return ["mandelbrot", "--size", f"{side}x{side}", "--iterations", 100, "--out", "a.png"]


def launches(count):
    """A word that is just "cleat" stands for the command itself."""
    return ["cleat", "ants", "--ants", 64, "--size", "32x32", "--steps", count]


@workload("`check --checks host`: steps of a program", 4000)
def check_steps(count):
    return ["check", "--checks", "host", "--", *launches(count)]


@workload("`check`: steps of a program", 500)
def check_kernels(count):
    return ["check", "--", *launches(count)]


@workload("`check`: lines of suppressions", 20_000)
def check_suppressions(count):
    path = write("known.txt", "cleat-suppressions 1\n", ["leak file:main.c:41 function:f*\n"], count)
    return ["check", "--checks", "host", "--suppressions", path, "--", *launches(1)]


@workload("`trace`: steps of a program", 2000)
def trace_steps(count):
    return ["trace", "--out", "trace.json", "--", *launches(count)]
