"""The report says how far the checks reached, and how to get further."""
import os
import signal
import subprocess
import sys

import pytest
from checking import (HERE, HOST, blocks_of, check, compile_program, compile_scenarios, rules_of,
                      with_sanitizer)
from programs import CLEAT, cleat, run

SOURCE = HERE / "programs" / "coverage.c"
BOUNDS = ("--checks", "host,bounds")
MARKS = ("--checks", "host,uninitialized")


@pytest.fixture(scope="module")
def scenarios(tmp_path_factory):
    return compile_scenarios(tmp_path_factory.mktemp("coverage"), [SOURCE])


@pytest.fixture(scope="module")
def on_slow_compiler(tmp_path_factory):
    folder = tmp_path_factory.mktemp("slow")
    loader = compile_program(folder / "libslow.so", HERE / "programs" / "slow_compiler.c", "-shared", "-fPIC",
                             "-Wl,--no-as-needed")
    return compile_scenarios(folder, [SOURCE], loader)


def unchecked(done):
    return {entry["kernel"]: entry["reason"] for entry in done.report["unchecked"]}


@pytest.mark.parametrize("ending", ["_exit", "exec", "kill"])
def test_a_launch_is_checked_only_once_its_results_were_read(scenarios, ending):
    done = check(scenarios, "ending", "faulty", options=BOUNDS, env={"ENDING": ending})
    assert list(unchecked(done)) == ["set"]
    assert "no findings" not in done.stderr and "1 of 2 kernels checked" in done.stderr
    assert "add --kernel '!set'\n" in done.stderr

    done = check(scenarios, "ending", options=BOUNDS, env={"ENDING": ending})
    assert "2 of 2 kernels checked" in done.stderr and "--kernel" not in done.stderr
    assert ("no findings" in done.stderr) == (ending != "kill")


def test_a_crash_of_the_compiler_names_the_kernel_and_the_way_past_it(on_slow_compiler):
    done = check(on_slow_compiler, "producer_and_consumer", options=BOUNDS)
    assert unchecked(done) == {"set": "the process ended while the driver compiled it with its checks"}
    assert "no findings" not in done.stderr and "add --kernel '!set'\n" in done.stderr

    done = check(on_slow_compiler, "producer_and_consumer",
                 options=[*BOUNDS, "--kernel", "!set", "--kernel", "!copy"])
    assert (done.returncode, done.findings) == (0, [])
    assert "not checked: 'copy', 'set' (left out by --kernel)" in done.stderr


def test_a_crash_in_a_twin_is_not_blamed_on_the_kernels_around_it(scenarios):
    done = check(scenarios, "one_of_three_crashes", options=BOUNDS)
    assert unchecked(done)["k"] == "the process ended while it ran with its checks"
    assert "run that kernel with no checks inside: add --kernel '!k'\n" in done.stderr


@pytest.mark.parametrize("options", [HOST, BOUNDS], ids=["host", "twin"])
def test_a_kernel_may_first_be_used_on_the_drivers_only_thread(scenarios, options):
    done = check("timeout", "100", scenarios, "first_use_in_a_callback", options=options,
                 env={"POCL_MAX_PTHREAD_COUNT": "1", "CLEAT_NO_CACHE": "1"})
    assert (done.returncode, done.findings, unchecked(done)) == (0, [], {}), done.stderr


@pytest.mark.parametrize("patterns, left_out", [
    (["k"], ["set"]), (["s*"], ["k"]), (["!s?t"], ["set"]), (["k", "set"], []), (["*", "!k"], ["k"]),
    (["!other"], []), (["other"], ["k", "set"])])
def test_patterns_choose_the_kernels(scenarios, patterns, left_out):
    fault = [] if "k" in left_out else ["faulty"]
    options = [*BOUNDS, *(f"--kernel={pattern}" for pattern in patterns)]
    done = check(scenarios, "two_kernels", *fault, options=options)
    assert (list(unchecked(done)), rules_of(done)) == (left_out, ["out-of-bounds"] * len(fault))
    assert ("fits no kernel" in done.stderr) == patterns[0].endswith("other")


@pytest.mark.parametrize("pattern", ["", "!"])
def test_an_empty_pattern_is_refused(pattern):
    done = cleat("check", "--kernel", pattern, "--", "echo", "ran")
    assert (done.returncode, done.stdout) == (2, "")
    assert "--kernel" in done.stderr


def test_kernels_of_one_name_count_apart_unless_they_are_the_same(scenarios):
    done = check("sh", "-c", '"$0" one_name_for_all; "$0" one_name_for_all', scenarios, options=BOUNDS)
    assert done.report["kernels"] == ["k", "k"]
    assert "no findings; 2 of 2 kernels checked" in done.stderr
    done = check(scenarios, "one_name_for_all", options=[*BOUNDS, "--kernel", "!k"])
    assert "not checked: 2 kernels called 'k' (left out by --kernel)" in done.stderr


def test_each_path_to_a_launch_has_its_finding_and_they_print_as_one(scenarios):
    done = check(scenarios, "two_tests_share_a_helper", options=BOUNDS)
    callers = [finding["sites"][-1]["callers"][-3] for finding in done.findings]
    assert [caller["function"] for caller in callers] == ["first_test", "second_test"]
    assert f"coverage.c:{callers[1]['line']}\n  help" in done.stderr
    assert blocks_of(done, "error[out-of-bounds]") == done.stderr.count("\n  and       launched at") == 1


HEADER = """#ifndef K_H
#define K_H
kernel void k(global int* out) {
#ifdef CLK_LOCAL_MEM_FENCE
    int small[4] = {0};
    out[get_global_id(0)] = small[get_global_id(0) %% %d];
#endif
}
#endif
"""


def test_a_cached_binary_is_checked_as_it_was_built(scenarios, tmp_path):
    for modulus in 5, 4:  # the second run has the first one's binary
        (tmp_path / "k.h").write_text(HEADER % modulus)
        done = check(scenarios, "cached_binary", options=BOUNDS, cwd=tmp_path,
                     env={"CLEAT_CACHE_DIR": str(tmp_path / "cache")})
        assert (rules_of(done), unchecked(done)) == (["out-of-bounds"], {}), done.stderr
        assert done.findings[0]["sites"][0]["text"].endswith("% 5];")


def test_a_cache_that_a_native_run_filled_gets_advice(scenarios, tmp_path):
    (tmp_path / "k.h").write_text(HEADER % 4)
    assert run(scenarios, "cached_binary", cwd=tmp_path).returncode == 0
    done = check(scenarios, "cached_binary", options=BOUNDS, cwd=tmp_path,
                 env={"CLEAT_CACHE_DIR": str(tmp_path / "cache")})
    assert unchecked(done) == {"k": "loaded from a binary"}
    assert "help: if the program keeps a cache of binaries, empty it once" in done.stderr
    done = check(scenarios, "cached_binary", options=BOUNDS, cwd=tmp_path, env={"CLEAT_NO_CACHE": "1"})
    assert "empty it before each run" in done.stderr


def test_a_struct_of_unknown_size_weakens_the_hosts_checks(scenarios):
    assert check(scenarios, "struct_argument").report["weakened"] == []
    done = check(scenarios, "struct_argument", env={"CLEAT_REWRITER_SECONDS": "0", "CLEAT_NO_CACHE": "1"})
    assert done.report["weakened"] == [
        {"kernel": "k", "check": "host", "reason": "the size of struct Pair is not known"}]


def test_the_gaps_between_thousands_of_rows_are_known(scenarios):
    assert check(scenarios, "many_rows", options=MARKS).findings == []
    (finding,) = check(scenarios, "many_rows", "faulty", options=MARKS).findings
    assert (finding["rule"], finding["count"]) == ("uninitialized-read", 5000)


def test_a_user_event_weakens_only_what_it_hides(scenarios):
    assert check(scenarios, "behind_a_user_event", options=MARKS).report["weakened"] == []
    done = check(scenarios, "behind_a_user_event", "faulty", options=MARKS)
    assert (done.returncode, done.findings, unchecked(done)) == (0, [], {})
    assert [(entry["kernel"], entry["check"]) for entry in done.report["weakened"]] == [
        ("set", "host"), ("set", "uninitialized")]
    assert "1 of 1 kernel checked, 1 with a weakened check" in done.stderr
    assert "weakened: uninitialized in 'set' (all of 'data' counts as written: it was used" in done.stderr


def test_a_cancelled_launch_does_not_run_and_is_not_checked(scenarios):
    done = check(scenarios, "cancelled", options=["--checks", "host,bounds,races"])
    assert (done.report["program_status"], rules_of(done)) == (0, ["out-of-bounds"]), done.stderr
    assert list(unchecked(done)) == ["set"] and "cancelled" in unchecked(done)["set"]


def test_an_unchecked_kernel_weakens_the_one_that_reads_its_output(scenarios):
    assert check(scenarios, "producer_and_consumer", options=MARKS).report["weakened"] == []
    done = check(scenarios, "producer_and_consumer", options=[*MARKS, "--kernel", "copy"])
    assert done.report["weakened"] == [{
        "kernel": "copy", "check": "uninitialized",
        "reason": "all of 'from' counts as written: an unchecked kernel may have written it"}]


@pytest.mark.parametrize("step", ["rectangle", "native", "gate"])
def test_lost_marks_weaken_the_kernel_that_reads_a_copy(scenarios, step):
    done = check(scenarios, "marks_get_lost", options=MARKS, env={"STEP": step})
    assert [(entry["kernel"], entry["check"]) for entry in done.report["weakened"]] == [
        ("copy", "uninitialized")], done.stderr


def test_other_threads_work_while_a_twin_compiles(on_slow_compiler, tmp_path):
    with subprocess.Popen([CLEAT, "check", *BOUNDS, "--", on_slow_compiler, "work_beside_a_build"], text=True,
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                          env={**os.environ, **with_sanitizer({"GATE": tmp_path / "gate"})}) as running:
        try:
            assert [running.stdout.readline() for _ in range(2)] == ["compiling\n"] * 2
            report = running.communicate("\n", timeout=120)[1]
        finally:
            (tmp_path / "gate").touch()
    assert "no findings; 2 of 2 kernels checked" in report


@pytest.mark.parametrize("options", [HOST, BOUNDS], ids=["host", "twin"])
def test_a_launch_that_never_ends_is_named_when_the_program_is_stopped(scenarios, options):
    done = check(scenarios, "stopped", "faulty", options=options)
    (finding,) = done.findings
    assert (finding["rule"], finding["severity"], finding["kernel"]) == ("long-kernel", "warning", "k")
    assert finding["sites"][0]["text"].endswith("// the last launch")
    assert check(scenarios, "stopped", options=options).findings == []


def test_a_launch_that_never_ends_is_named_when_the_program_outlives_ctrl_c(scenarios):
    with subprocess.Popen([CLEAT, "check", *HOST, "--", scenarios, "deaf_to_interrupts"], text=True,
                          stderr=subprocess.PIPE, env={**os.environ, **with_sanitizer({})}) as running:
        announcement = running.stderr.readline()
        running.send_signal(signal.SIGTERM)
        assert announcement.startswith("cleat check: kernel 'k' has not ended after")
        assert "warning[long-kernel]" in running.stderr.read()


def test_a_program_that_gives_up_on_a_failed_call_has_no_leaks(scenarios):
    done = check(scenarios, "gives_up", "faulty")
    assert rules_of(done) == ["api-error"]
    assert "objects left at exit in 1 of 1 process (it gave up on a call that failed)" in done.stderr
    assert rules_of(check(scenarios, "gives_up")) == ["api-error", "leak", "leak"]
    assert rules_of(check(scenarios, "gives_up_on_a_format")) == ["api-error"]
    assert rules_of(check(scenarios, "last_release_fails")) == ["api-error", "leak", "leak"]


def test_pyopencl_may_look_for_its_attributes_among_the_kernels():
    script = ("import pyopencl as cl\n"
              "context = cl.create_some_context(interactive=False)\n"
              "part = cl.Program(context, 'kernel void k(int unused) {}').compile()\n"
              "program = cl.link_program(context, [part])\n"
              "program.k\n"
              "print(hasattr(program, '_source'), hasattr(program, 'misspelt'))\n")
    done = check(sys.executable, "-c", script, env={"PYOPENCL_NO_CACHE": "1"})
    assert done.stdout == "False False\n"
    assert [finding["kernel"] for finding in done.findings if finding["rule"] != "leak"] == ["misspelt"]


def test_a_kernel_on_unified_memory_is_checked(scenarios):
    done = check(scenarios, "unified_memory", options=())
    if done.stdout == "absent\n":
        pytest.skip("the device lacks unified shared memory")
    assert (done.returncode, done.findings, unchecked(done)) == (0, [], {}), done.stderr
    assert rules_of(check(scenarios, "unified_memory", "faulty", options=())) == ["out-of-bounds"]
