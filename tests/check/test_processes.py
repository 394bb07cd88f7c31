"""However a program reaches OpenCL, and however it ends, it is checked and the report is whole."""
import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from checking import HERE, HOST, check, compile_program, compile_scenarios, rules_of
from programs import BUILD, CLEAT, ROOT, cleat, run

PROGRAMS = HERE / "programs"


def first_site(done, index=0):
    return done.findings[index]["sites"][0]


@pytest.mark.parametrize("name", ["libOpenCL.so.1", "libOpenCL.so", "by path"])
def test_loader_opened_at_run_time(tmp_path, name):
    if name == "by path":
        system_loader = run("cc", "-print-file-name=libOpenCL.so").stdout.strip()
        name = shutil.copy(system_loader, tmp_path / "own-loader.so")
    opener = compile_program(tmp_path / "opener", PROGRAMS / "dlopen_loader.c", libraries=[])
    done = check(opener, name)
    assert done.stdout == run(opener, name).stdout != ""
    assert done.report["program_status"] == 0
    assert [finding["sites"][0]["text"] for finding in done.findings] == ["FIND(clFinish)(NULL);"]


@pytest.mark.parametrize("optimization", ["-O0", "-O2"])
def test_cpp_sites_skip_library_headers(tmp_path, optimization):
    wrapped = compile_program(tmp_path / "wrapped", PROGRAMS / "wrapped.cpp", "-std=c++20", optimization,
                              compiler="c++")
    assert check(wrapped).findings == []
    done = check(wrapped, "faulty")
    assert rules_of(done) == ["transfer-race"]
    assert (first_site(done)["text"], first_site(done)["function"]) == ("} // the vector ends here", "upload")
    assert [caller["text"] for caller in first_site(done)["callers"]] == ["demo::upload(argc == 1);"]


@pytest.mark.parametrize("folder, copied, shown", [
    ("src/vendor/compute-0.1", "cmake", "main"),  # cleat's sources, by another name
    ("cleat", None, "finish"),  # a user's project
    ("home", "include", "finish"),  # one beside an installed cleat
])
def test_sites_skip_the_sources_of_cleat_and_no_others(tmp_path, folder, copied, shown):
    library, main = tmp_path / folder / "src" / "finish.c", tmp_path / "main.c"
    library.parent.mkdir(parents=True)
    if copied:
        shutil.copytree(ROOT / copied, tmp_path / folder / copied)
    library.write_text("#include <CL/cl.h>\nvoid finish(void) { clFinish(NULL); }\n")
    main.write_text("void finish(void);\nint main(void) { finish(); }\n")
    done = check(compile_program(tmp_path / "program", library, main))
    assert first_site(done)["function"] == shown


def test_python_sites_are_python_lines():
    script = PROGRAMS / "with_pyopencl.py"
    correct = check(sys.executable, script, env={"PYOPENCL_NO_CACHE": "1"})
    assert (correct.returncode, correct.stdout, correct.findings) == (0, "6\n", [])
    done = check(sys.executable, script, "faulty", env={"PYOPENCL_NO_CACHE": "1"})
    assert rules_of(done) == ["api-error", "uninitialized-read"]
    assert first_site(done)["text"].startswith("program.twice(")
    assert (first_site(done, 1)["file"], first_site(done, 1)["function"]) == (str(script), "download")


def test_program_without_debug_information_gives_module_and_offset(tmp_path):
    program = compile_scenarios(tmp_path, [PROGRAMS / "processes.c"])
    with_lines = shutil.copy(program, tmp_path / "with_lines")
    run("strip", program)
    done = check(program, "crash")
    site = first_site(done)
    assert "line" not in site and site["module"] == str(program)
    assert f"scenarios+{site['offset']:#x}" in done.stderr
    assert run("addr2line", "-fe", with_lines, hex(site["offset"])).stdout.startswith("fail_a_call\n")


def test_program_with_address_sanitizer(tmp_path):
    program = compile_scenarios(tmp_path, [HERE / "scenarios" / "host_memory.c"], "-fsanitize=address")
    quiet = {"ASAN_OPTIONS": "detect_leaks=0"}
    assert check(program, "block_freed_under_a_read", env=quiet).returncode == 0
    assert rules_of(check(program, "block_freed_under_a_read", "faulty", env=quiet)) == ["transfer-race"]


def test_paths_to_one_call_are_told_apart(program):
    done = check(program, "two_paths")
    counts = {finding["sites"][0]["callers"][0]["function"]: finding["count"] for finding in done.findings}
    assert counts == {"fail_for_one": 3, "fail_for_another": 2}


def test_child_processes_add_up(program):
    done = check("sh", "-c", '"$0" two_paths; "$0" two_paths & wait', program)
    assert [finding["count"] for finding in done.findings] == [6, 4]
    assert done.report["processes"] == 2


def test_forked_child_counts_for_itself(program):
    done = check(program, "fork_and_exit")
    assert [(finding["rule"], finding["count"]) for finding in done.findings] == [("api-error", 1)] * 2


def test_program_that_closes_its_files(program):
    assert "api-error" in rules_of(check(program, "close_all_files"))


@pytest.mark.parametrize("name, cause", [("crash", "the size is 0"), ("wild_handle", "not a live object")])
def test_report_survives_a_crash(program, name, cause):
    done = check(program, name)
    assert rules_of(done) == ["api-error"] and cause in done.findings[0]["message"]
    assert (done.returncode, done.report["program_status"]) == (3, 128 + signal.SIGSEGV)
    assert "ended by signal 11" in done.stderr and "not checked: objects left at exit" in done.stderr


@pytest.mark.parametrize("target, sent", [("program", signal.SIGKILL), ("cleat", signal.SIGTERM),
                                          ("cleat", signal.SIGINT)])
def test_growing_leak_is_announced_and_survives_a_kill(program, tmp_path, target, sent):
    report = tmp_path / "report.json"
    command = [CLEAT, "check", *HOST, "--report", report, "--", program, "leak_and_wait"]
    with subprocess.Popen(command, text=True, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                          stderr=subprocess.PIPE,
                          preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as running:
        process = int(running.stdout.readline())
        assert "a leak may be growing" in running.stderr.readline()
        os.kill(process if target == "program" else running.pid, sent)
        assert running.wait(timeout=60) == 3
    result = json.loads(report.read_text())
    assert [(finding["rule"], finding["count"]) for finding in result["findings"]] == [("leak", 120)]
    assert result["program_status"] == 128 + sent


def test_run_without_opencl_is_not_called_clean():
    words = ["[a,b]", "", "--", "--report", "sum", "two words"]
    done = check("sh", "-c", 'cat; printf "<%s>" "$@"', "sh", *words, stdin=b"input")
    assert done.stdout == "input" + "".join(f"<{word}>" for word in words)
    assert done.returncode == 4
    assert "nothing was checked" in done.stderr and "no findings" not in done.stderr


def test_programs_own_status_is_passed_on(program):
    assert check("sh", "-c", '"$0" work_and_pause; exit 7', program).returncode == 7


def test_program_that_cannot_be_run(tmp_path):
    (tmp_path / "mine").touch()
    done = cleat("check", "--", "mine", cwd=tmp_path)
    assert done.returncode == 1
    assert "cannot run 'mine'" in done.stderr and "./mine" in done.stderr


def test_another_preloaded_library_finds_what_it_wraps(program, tmp_path):
    loader = compile_program(tmp_path / "libgpu.so", PROGRAMS / "lenient_gpu.c", "-shared", "-fPIC",
                             libraries=[])
    assert rules_of(check(program, "two_paths", env={"LD_PRELOAD": str(loader)})) == ["api-error"] * 2


def test_installed_in_a_path_with_spaces(program, tmp_path):
    root = tmp_path / "my tools: new"
    shutil.copytree(BUILD / "lib" / "cleat", root / "lib" / "cleat", copy_function=shutil.copy)
    (root / "bin").mkdir()
    moved = Path(shutil.copy(CLEAT, root / "bin"))
    done = run(moved, "check", *HOST, "--", program, "two_paths", env={"TMPDIR": str(root)})
    assert done.returncode == 3 and "cleat check: 2 errors" in done.stderr
    shutil.rmtree(root / "lib")
    assert "is missing" in run(moved, "check", "--", program, "two_paths").stderr


def test_preloaded_library_brings_only_the_c_library():
    needed = run("readelf", "-d", BUILD / "lib" / "cleat" / "libcleat_preload.so").stdout
    assert "libc.so" in needed and "libstdc++" not in needed and "libfmt" not in needed
    assert "libOpenCL" not in run("readelf", "-d", CLEAT).stdout
