"""A full disk, a read-only cache, a closed pipe and Ctrl-C give a right result or a cause."""
import json
import os
import signal
import subprocess
import time

import pytest

from programs import CLEAT, run
from short_runs import COMMANDS, command_line, driver_environment, files_in, result_of, wrong_files

WRITERS = [name for name, words in COMMANDS.items() if "--out" in words or "--report" in words]
PAGE = 4096

# Mounts a disk of $1 bytes on $2 for one command, and then copies what is on it to $3.
SMALL_DISK = """mount -t tmpfs -o size=$(($1 + 4096)) none "$2" || exit 99
head -c 4096 /dev/zero > "$2/full"
disk=$2 copy=$3; shift 3; cd "$disk"; "$@"; status=$?; rm full; cp -r . "$copy"; exit $status"""

needs_mounts = pytest.mark.skipif(run("unshare", "-rm", "mount", "-t", "tmpfs", "none", "/tmp").returncode,
                                  reason="this user may not mount a small disk in a namespace")


def new_folder(path):
    path.mkdir()
    return path


def environment(name, tmp_path):
    """careful_program is linked to the failing driver, which fails nothing here."""
    return driver_environment(tmp_path / "log", "memory", 10 ** 9) if name in ("check", "trace") else {}


def sound_run(name, inputs, tmp_path):
    folder = new_folder(tmp_path / "sound")
    done = run(*command_line(name, inputs), cwd=folder, env=environment(name, tmp_path))
    assert done.returncode == 0, done.stderr
    return done, folder


def on_small_disk(size, command, tmp_path, env):
    """The command runs in the disk's folder, which is tmp_path/disk."""
    copy = tmp_path / f"copy-{size}"
    (tmp_path / "disk").mkdir(exist_ok=True)
    return run("unshare", "-rm", "sh", "-c", SMALL_DISK, "sh", size, tmp_path / "disk", copy, *command,
               env=env), copy


@needs_mounts
@pytest.mark.parametrize("name", WRITERS)
def test_a_disk_that_fills_up_leaves_whole_files_and_is_named(name, inputs, tmp_path):
    _, folder = sound_run(name, inputs, tmp_path)
    pages = sum(-(-path.stat().st_size // PAGE) for path in folder.rglob("*") if path.is_file())
    for room in {pages * step // 4 for step in range(4)} | {pages - 1}:
        done, copy = on_small_disk(room * PAGE, command_line(name, inputs), tmp_path,
                                   environment(name, tmp_path))
        assert done.returncode == 1 and "cannot write '" in done.stderr, done.stderr
        assert "No space left on device" in done.stderr
        assert not wrong_files(files_in(copy), files_in(folder))
        assert not (copy / "map" / "model.json").exists()


@needs_mounts
@pytest.mark.parametrize("name", ["check", "trace"])
def test_a_full_temporary_folder_harms_no_program_and_passes_for_no_success(name, inputs, tmp_path):
    sound, _ = sound_run(name, inputs, tmp_path)
    command = ["env", "-C", tmp_path, f"TMPDIR={tmp_path / 'disk'}", *command_line(name, inputs)]
    for pages, status in ((0, 4), (1, 1)):
        done, copy = on_small_disk(pages * PAGE, command, tmp_path, environment(name, tmp_path))
        assert (done.returncode, result_of(name, done)) == (status, result_of(name, sound)), done.stderr
        assert "No space left on device" in done.stderr
        assert not list(copy.iterdir())


@needs_mounts
def test_a_full_cache_costs_a_warning(inputs, tmp_path):
    sound, _ = sound_run("dot", inputs, tmp_path)
    done, copy = on_small_disk(0, command_line("dot", inputs), tmp_path,
                               {"CLEAT_CACHE_DIR": str(tmp_path / "disk")})
    assert result_of("dot", done) == result_of("dot", sound)
    assert "warning: cannot cache kernels" in done.stderr and "No space left" in done.stderr
    assert not files_in(copy)


def test_a_limit_on_file_sizes_is_named(inputs, tmp_path):
    """The limit leaves room for what a driver writes."""
    done = run("prlimit", "--fsize=20000000", CLEAT, "carve", inputs / "path.csv", "--grid", "300x300x300",
               "--tool", "sphere:4", "--out", "cut.npy", cwd=tmp_path)
    assert done.returncode == 1 and "cannot write 'cut.npy': File too large" in done.stderr, done.stderr
    assert not list(tmp_path.iterdir())


def bound_by_permissions(command):
    return ["setpriv", "--bounding-set=-dac_override", *command] if os.geteuid() == 0 else command


@pytest.mark.parametrize("name", [name for name in COMMANDS if name not in ("devices", "trace")])
def test_a_read_only_cache_costs_one_warning(name, inputs, tmp_path):
    sound, expected = sound_run(name, inputs, tmp_path)
    cache, folder = new_folder(tmp_path / "cache"), new_folder(tmp_path / "out")
    cache.chmod(0o555)
    done = run(*bound_by_permissions(command_line(name, inputs)), cwd=folder,
               env={**environment(name, tmp_path), "CLEAT_CACHE_DIR": str(cache)})
    assert done.returncode == 0, done.stderr
    assert (result_of(name, done), files_in(folder)) == (result_of(name, sound), files_in(expected))
    processes = json.loads(done.stdout)["working_devices"] if name == "doctor" else 1
    assert done.stderr.count(f"cannot cache kernels in '{cache}") == processes
    assert "Permission denied" in done.stderr


def start(command, ignored=(), env=None, **options):
    def set_signals():
        for number in (signal.SIGINT, signal.SIGPIPE):
            signal.signal(number, signal.SIG_IGN if number in ignored else signal.SIG_DFL)

    return subprocess.Popen([str(word) for word in command], preexec_fn=set_signals,
                            env={**os.environ, **(env or {})}, **{"stderr": subprocess.PIPE, **options})


def closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    return open(writer, "wb")


@pytest.mark.parametrize("name", [name for name in COMMANDS if name not in ("check", "trace")])
def test_standard_output_that_fails_is_named_or_ends_the_command(name, inputs, tmp_path):
    _, expected = sound_run(name, inputs, tmp_path)
    folder = new_folder(tmp_path / "out")
    for stream, ignored, status, cause in ((closed_pipe(), [], -signal.SIGPIPE, None),
                                           (closed_pipe(), [signal.SIGPIPE], 1, "Broken pipe"),
                                           (open("/dev/full", "wb"), [], 1, "No space left on device")):
        with stream, start(command_line(name, inputs), ignored, cwd=folder, stdout=stream) as job:
            messages = job.communicate(timeout=120)[1].decode()
        assert job.returncode == status, messages
        assert cause is None or f"error: cannot write to standard output: {cause}" in messages
        assert not wrong_files(files_in(folder), files_in(expected))


def test_a_long_result_names_standard_output_too(inputs):
    for redirection, cause in ((">/dev/full", "No space left"), (">&-", "Bad file descriptor")):
        done = run("sh", "-c", f'"$@" {redirection}', "sh", CLEAT, "som", "map", "map", "rows.npy",
                   cwd=inputs)
        assert done.returncode == 1 and f"cannot write to standard output: {cause}" in done.stderr


def test_reports_are_written_although_nobody_reads_the_messages(inputs, tmp_path):
    folder = new_folder(tmp_path / "out")
    env = {**environment("check", tmp_path), "TMPDIR": str(folder)}
    with closed_pipe() as stream:
        assert start(command_line("check", inputs), cwd=folder, env=env, stderr=stream).wait(120) == 0
    assert sorted(os.listdir(folder)) == ["report.json", "report.sarif"]


# None ends by itself within days, on any machine. The Mandelbrot view is inside the set, and outside the
# parts that are known without iterating.
LONG_RUNS = {
    "sum": "sum --iota 9e15",
    "dot": "dot /dev/zero /dev/zero --dtype f8",
    "run": "run @twice.cl --in a=/dev/stdin --out b=b.npy --out c=c.npy",
    "som train": "som train @rows.npy --map 20x20 --epochs 4e9 --out map",
    "som map": "som map @map - --out units.csv",
    "mill": "carve - --tool ball:2 --out part.stl",
    "ants": "ants --steps 1e15 --size 64x48 --out last.png --gif all.gif --stats food.csv",
    "mandelbrot": "mandelbrot --iterations 4e9 --center=-1.31,0 --width 1e-9 --out set.png",
    "check": "check --report report.json -- sleep 1000",
    "trace": "trace --out trace.json -- sleep 1000",
}


def has_got_going(name, job, folder):
    """Ants have files open then, a training has a checkpoint, and the others handle signals."""
    if name in ("ants", "som train"):
        return any(folder.rglob("*.part" if name == "ants" else "checkpoint"))
    with open(f"/proc/{job.pid}/status") as status:
        caught = next(int(line.split()[1], 16) for line in status if line.startswith("SigCgt"))
    return caught >> (signal.SIGTERM - 1) & 1


@pytest.mark.parametrize("name, stop", [*((name, signal.SIGINT) for name in LONG_RUNS),
                                        ("ants", signal.SIGTERM), ("ants", signal.SIGHUP)])
def test_ctrl_c_ends_a_command_and_leaves_no_part_of_a_file(name, stop, inputs, tmp_path):
    folder = new_folder(tmp_path / "out")
    command = [CLEAT, *(word.replace("@", f"{inputs}/") for word in LONG_RUNS[name].split())]
    with start(command, cwd=folder, env={"TMPDIR": str(folder)}, stdin=subprocess.PIPE,
               stdout=subprocess.PIPE) as job:
        try:
            while job.poll() is None and not has_got_going(name, job, folder):
                time.sleep(0.01)
            time.sleep(0.5)
            job.send_signal(stop)
            job.wait(timeout=60)
        finally:
            job.kill()
        result, messages = job.communicate()
    assert job.returncode == (4 if name in ("check", "trace") else -stop), messages
    assert not result
    assert set(files_in(folder)) == ({"report.json"} if name == "check" else set())
