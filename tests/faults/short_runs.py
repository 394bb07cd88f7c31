"""A short run of each command, and what it leaves behind."""
import json
import os

from programs import BUILD, CLEAT

FAILING_DRIVER = BUILD / "tests" / "failing-driver" / "libOpenCL.so.1"
CAREFUL_PROGRAM = BUILD / "tests" / "bin" / "careful_program"

# Words with an @ in front name files of the `inputs` fixture. Outputs go to the current folder.
COMMANDS = {
    "devices": "devices --json",
    "doctor": "doctor --json",
    "sum": "sum @pieces.npy --memory-limit 128K --json",
    "iota": "sum --iota 600000 --json",
    "dot": "dot @few.csv @few.npy --json",
    "run": "run @twice.cl --in a=@many.npy --out b=b.npy --out c=c.npy --json",
    "som train": "som train @rows.npy --map 2x2 --epochs 2 --out map --esom --json",
    "som map": "som map @map @rows.npy --out units.csv --json",
    "mill": "carve @job.nc --stock=0,0,-3,10,8,0 --spacing 0.25 --tool ball:2 --json"
            " --out part.npy --out part.stl --out part.png",
    "points": "carve @path.csv --grid 16x12x8 --tool sphere:4 --out cut.npy --json",
    "ants": "ants --ants 50 --steps 2 --every 2 --size 64x48 --json"
            " --out last.png --gif all.gif --stats food.csv --frames frames",
    "mandelbrot": "mandelbrot --size 16x24 --samples 1 --iterations 30 --out set.png --json",
    "check": "check --report report.json --sarif report.sarif --",
    "trace": "trace --out trace.json --",
}

VARYING_KEYS = {"seconds", "epoch_seconds", "steps_per_second", "device"}
VARYING_FILES = {"report.json", "report.sarif", "trace.json"}


def command_line(name, inputs):
    words = [word.replace("@", f"{inputs}/") for word in COMMANDS[name].split()]
    return [CLEAT, *words, *([CAREFUL_PROGRAM] if words[-1] == "--" else [])]


def result_of(name, done):
    """What a successful run has printed, without what depends on time or on the share of each device."""
    if name in ("check", "trace"):
        return done.stdout.splitlines()[0]
    result = json.loads(done.stdout)
    if name == "doctor":
        return result["working_devices"]
    varying = VARYING_KEYS | ({"devices"} if name != "devices" else set())
    return {key: value for key, value in result.items() if key not in varying}


def files_in(folder):
    """The bytes of each file. A report only has to be whole, and a checkpoint may stay after a failure."""
    return {str(path.relative_to(folder)):
            type(json.loads(path.read_bytes())) if path.name in VARYING_FILES else path.read_bytes()
            for path in folder.rglob("*") if path.is_file() and path.name != "checkpoint"}


def wrong_files(files, expected):
    return [name for name, content in files.items() if expected.get(name) != content]


def driver_environment(log, way="none", call=0):
    """Puts the failing driver in front of the real one. driver/failures.hpp explains its variables."""
    folders = [str(FAILING_DRIVER.parent), os.environ.get("LD_LIBRARY_PATH")]
    return {"LD_LIBRARY_PATH": ":".join(filter(None, folders)),
            "FAULT_LOG": str(log), "FAULT_WAY": way, "FAULT_CALL": str(call)}
