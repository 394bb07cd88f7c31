#!/usr/bin/env python3
"""Runs programs from Debian natively and under `cleat check`, and compares their results.

It is not part of CI: a first run builds kernels for many minutes. It needs these packages:
    clinfo clpeak clblast-tests python3-pyopencl libboost-dev ffmpeg darktable
    python3-opencv python3-pyfai python3-silx libclfft-dev hashcat piglit
It exits with 0 if every program called OpenCL and gave the same result, unless that rests on an overrun.
Findings are for reading.
"""
import argparse
import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path

HERE = Path(__file__).resolve().parent
PICTURE = ["-f", "lavfi", "-i", "testsrc2=size=160x120:rate=3:duration=1"]
FFMPEG = ["ffmpeg", "-nostdin", "-v", "error"]
CLBLAST_ROUTINES = ["xaxpy", "xdot", "xnrm2", "xamax", "xscal", "xgemv", "xger", "xtrsv", "xgemm", "xsyrk"]
FFMPEG_FILTERS = {
    "avgblur": "avgblur_opencl=3", "unsharp": "unsharp_opencl", "sobel": "sobel_opencl",
    "erosion": "erosion_opencl", "transpose": "transpose_opencl=dir=1", "nlmeans": "nlmeans_opencl=p=3:r=3",
    "dilation": "dilation_opencl", "prewitt": "prewitt_opencl", "roberts": "roberts_opencl",
    "convolution": "convolution_opencl", "pad": "pad_opencl=176:128", "deshake": "deshake_opencl",
    "overlay": "split[a][b];[a][b]overlay_opencl=8:8", "xfade": "split[a][b];[a][b]xfade_opencl"}
PIGLIT = Path("/usr/lib") / sysconfig.get_config_var("MULTIARCH") / "piglit"
PIGLIT_KERNELS = PIGLIT / "tests" / "cl" / "program" / "execute"
# They pass by an access out of bounds. The second needs 16 bytes of local memory, and the tester gives 8.
PIGLIT_OVERRUNS = {"constant-load", "atomic_int64_cmpxchg-local"}


@dataclass
class Program:
    command: list
    prepare: list = field(default_factory=list)  # commands to run once before
    environment: dict = field(default_factory=dict)
    varies: str = "$^"  # matches what differs from run to run in its output
    result_file: str = None  # holds the result, in place of the output
    binary_cache: str = None  # a folder that would hide the kernels' source from the kernel checks
    needs_overrun: bool = False  # its result comes from an access out of bounds, which the checks block


def ffmpeg(opencl_filter):
    return Program([*FFMPEG, "-init_hw_device", "opencl=cl:0.0", "-filter_hw_device", "cl", *PICTURE,
                    "-vf", f"format=yuv420p,hwupload,{opencl_filter},hwdownload,format=yuv420p",
                    "-f", "framemd5", "-"])


def darktable():
    """It disables a CPU device in the settings that its first run writes, and caches binaries."""
    core = ["out.pfm", "--core", "--configdir", "config", "--cachedir", "cache", "--conf", "opencl=TRUE",
            "--conf", "opencl_scheduling_profile=very fast GPU", "--conf", "opencl_mandatory_timeout=100000"]
    # This also turns off -cl-fast-relaxed-math, under which no two builds need to round alike.
    enable = r"s/^(cldevice_v4_\w+)=((\S+ ){7})1 \S+(.*)/\1=\20 1.0\4\n\1_building=-w/"
    return Program(
        ["darktable-cli", "in.dng", "in.xmp", *core], result_file="out.pfm", binary_cache="cache",
        environment={"POCL_EXTRA_BUILD_FLAGS": "-I/usr/share/darktable/kernels",  # it takes no quoted path
                     "POCL_MAX_PTHREAD_COUNT": "1",  # the order of atomic additions changes the result
                     "MALLOC_PERTURB_": "255"},  # and so does unwritten memory, which this zeroes
        prepare=[[*FFMPEG, "-y", *PICTURE, "-frames:v", "1", "in.png"], ["rm", "-rf", "config"],
                 ["darktable-cli", "in.png", *core], ["sed", "-i", "-E", enable, "config/darktablerc"],
                 ["rm", "out.pfm"], ["/usr/bin/python3", HERE / "darktable_inputs.py"]])


def hashcat() -> Program:
    """Finds a word of ours from its MD5, among all of three small letters. It caches binaries."""
    return Program(
        ["hashcat", "--force", "--quiet", "--potfile-disable", "--restore-disable", "--logfile-disable",
         "--hwmon-disable", "-D", "1,2", "-O", "-n", "1", "-u", "32", "-T", "1", "-m", "0", "-a", "3",
         hashlib.md5(b"oak").hexdigest(), "?l?l?l"],
        environment={"XDG_CACHE_HOME": "cache", "XDG_DATA_HOME": "data"}, binary_cache="cache/hashcat",
        prepare=[["mkdir", "-p", "cache", "data"]])


def python(script: str, **environment: str) -> Program:
    return Program(["/usr/bin/python3", HERE / script], environment=environment, varies=r"at 0x\w+")


PROGRAMS = {
    "clinfo": Program(["clinfo"], varies=r"(Global memory size|Max memory allocation|Max clock).*"),
    "clpeak": Program(["clpeak", "--kernel-latency", "--compute-sp", "--compute-dp", "--compute-integer"],
                      varies=r"[\d.]+", environment={"POCL_MAX_PTHREAD_COUNT": "1"}),
    **{f"clblast-{name}": Program([f"clblast_test_{name}", "-q"]) for name in CLBLAST_ROUTINES},
    "pyopencl": python("pyopencl_algorithms.py"),
    "boost-compute": Program(["./boost_algorithms"], prepare=[
        ["g++", "-g", HERE / "boost_algorithms.cpp", "-o", "boost_algorithms", "-lOpenCL"]]),
    **{f"ffmpeg-{name}": ffmpeg(opencl_filter) for name, opencl_filter in FFMPEG_FILTERS.items()},
    "darktable": darktable(),
    "opencv": python("opencv_filters.py", OPENCV_OPENCL_DEVICE=":ALL:0", OPENCV_OPENCL_CACHE_DIR="cache"),
    # It drops a pixel whose variance, which nothing wrote, is a NaN. This zeroes such memory.
    "pyfai": python("pyfai_integration.py", MALLOC_PERTURB_="255"),
    "silx": python("silx_images.py"),
    "clfft": Program(["./clfft_transforms"], prepare=[
        ["cc", "-g", HERE / "clfft_transforms.c", "-o", "clfft_transforms", "-lclFFT", "-lOpenCL"]]),
    "hashcat": hashcat(),
    **{f"piglit-{path.stem}": Program([PIGLIT / "bin" / "cl-program-tester", path],
                                      needs_overrun=path.stem in PIGLIT_OVERRUNS)
       for path in sorted(PIGLIT_KERNELS.rglob("*")) if path.suffix in (".cl", ".program_test")},
}


def run(program, folder, prefix=()):
    """The program's result as a digest, its exit status, its messages and the seconds that it took."""
    started = time.monotonic()
    done = subprocess.run([*prefix, *program.command], cwd=folder, capture_output=True,
                          env={"PYOPENCL_CTX": "0", **program.environment, **os.environ})
    seconds = time.monotonic() - started
    result = re.sub(program.varies.encode(), b"", done.stdout)
    if program.result_file:
        path = folder / program.result_file
        result = path.read_bytes() if path.exists() else os.urandom(8)
        path.unlink(missing_ok=True)
    return hashlib.sha256(result).digest(), done.returncode, done.stderr.decode(errors="replace"), seconds


def compare(name, options, out):
    """Prints a line about one program, and returns whether it passed, and its report."""
    program, folder = PROGRAMS[name], out / name
    folder.mkdir(parents=True, exist_ok=True)
    for command in program.prepare:
        subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
    native, native_status, _, native_seconds = run(program, folder)
    if program.binary_cache and options.checks != "host":
        shutil.rmtree(folder / program.binary_cache)
    chosen = ["--checks", options.checks] if options.checks else []
    checked, _, messages, seconds = run(
        program, folder, [options.cleat.resolve(), "check", *chosen, "--report", "report.json", "--"])
    (folder / "report.txt").write_text(messages)
    report = json.loads((folder / "report.json").read_text())

    same = checked == native and report["program_status"] == native_status
    found = sorted({f"{finding['severity']}[{finding['rule']}]" for finding in report["findings"]})
    print(f"{name:<17} {'same' if same else 'DIFFERENT'}, status {native_status}, {native_seconds:.1f} s and "
          f"{seconds:.1f} s, {report['calls']} calls, {len(report['kernels'])} kernels "
          f"({len(report['unchecked'])} unchecked) {' '.join(found)}", flush=True)
    is_explained = program.needs_overrun and "error[out-of-bounds]" in found
    return (same or is_explained) and report["calls"] > 0, report


def count_kernels(names, reports, key):
    """A kernel that several routines of a library launch, or that it builds in several ways, counts once."""
    return len({(name.split("-")[0], entry["kernel"] if key == "unchecked" else entry)
                for name, report in zip(names, reports) for entry in report[key]})


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    families = sorted({name.split("-")[0] for name in PROGRAMS})
    parser.add_argument("names", nargs="*", metavar="NAME", help="how names start: " + " ".join(families))
    parser.add_argument("--cleat", type=Path, default=HERE.parents[1] / "build" / "bin" / "cleat")
    parser.add_argument("--checks", help="as for cleat check")
    parser.add_argument("--out", type=Path, help="the folder for the reports; a new one by default")
    options = parser.parse_args()
    for start in options.names:
        if not any(name.startswith(start) for name in PROGRAMS):
            parser.error(f"no program's name starts with '{start}'")
    out = options.out or Path(tempfile.mkdtemp(prefix="cleat-real-programs-"))
    names = [name for name in PROGRAMS if name.startswith(tuple(options.names) or "")]
    passed, reports = zip(*(compare(name, options, out) for name in names))
    kernels, unchecked = (count_kernels(names, reports, key) for key in ("kernels", "unchecked"))
    print(f"{sum(passed)} of {len(names)} pass; {kernels} kernels, {unchecked} unchecked; reports: {out}")
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
