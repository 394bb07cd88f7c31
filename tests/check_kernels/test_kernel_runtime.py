"""Shadows, sources and fallbacks: what the checker does around a launch."""
import shutil
import sys

import pytest
from checked import FULL_TWINS, HERE, checked, native, reported_lines, require
from checking import blocks_of
from programs import BUILD, run


def only_finding(done):
    assert (len(done.findings), done.report["unchecked"]) == (1, []), done.stderr
    return done.findings[0]


def test_read_back_names_the_elements_that_a_launch_left_out():
    finding = only_finding(checked("scenarios.py", "short_launch"))
    assert finding["message"] == ("elements 512..999999 of 'out' were never written; "
                                  "the launch had 512 work-items")
    assert finding["severity"] == "warning"


@pytest.mark.parametrize("name", ["written_in_pieces", "many_launches", "queries", "largest_group",
                                  "suspected_steps", "launch_under_a_lock", "gated_by_another_thread",
                                  "halves_by_two_threads"])
def test_correct_programs_see_no_difference(name):
    done = checked("scenarios.py", name)
    assert (done.returncode, done.findings, done.report["unchecked"]) == (0, [], []), done.stderr
    assert done.stdout == native("scenarios.py", name).stdout


def test_a_finding_gives_its_launch_and_the_numbers_that_it_was_given():
    done = checked("scenarios.py", "third_step_overruns")
    finding = only_finding(done)
    assert (finding["launch"], finding["arguments"]) == (
        3, {"by": 2, "gain": 0.1, "pair": [200, 3], "limit": "inf"})
    assert "launch 3 of this kernel, with by = 2, gain = 0.1, pair = (200, 3), limit = inf" in done.stderr


def test_only_a_suspected_launch_gets_a_full_twin(tmp_path):
    for name in ("short_launch", "suspected_steps"):
        checked("scenarios.py", name, env={"CLEAT_TWIN_FOLDER": str(tmp_path)})
    assert {path.name for path in tmp_path.iterdir()} == {"fill.scout.cl", "advance.scout.cl", "advance.cl"}
    assert "#define TWIN_MARKS 0\n" in (tmp_path / "advance.cl").read_text()


def test_an_invalid_launch_fails_as_it_does_natively():
    done = checked("scenarios.py", "invalid_launch")
    assert done.stdout == "clEnqueueNDRangeKernel failed with -54\n"
    assert "global size 500 is not a multiple of local size 64" in only_finding(done)["message"]


def test_shadows_that_do_not_fit_beside_local_memory_go_to_global_memory():
    done = checked("scenarios.py", "full_local_memory")
    assert (reported_lines(done), done.report["unchecked"]) == ({("data-race", 2), ("data-race", 4)}, [])


def test_a_shadow_that_does_not_fit_leaves_the_other_checks():
    done = checked("scenarios.py", "largest_buffer", checks="bounds,races",
                   env={"POCL_MEMORY_LIMIT": "1", **FULL_TWINS})
    assert reported_lines(done) == {("out-of-bounds", 3)}
    [entry] = done.report["unchecked"]
    assert entry["reason"].startswith("no race check of 'out': there is no room for")


@pytest.mark.parametrize("scenario, advice", [
    ("size_in_elements", "a buffer's size is in bytes"),
    ("stencil_in_place", "are the same memory in this launch"),
    ("element_too_wide", "32 bytes for each work-item, and its element type float16 takes 64 bytes"),
    ("shares_rounded_down", "covered 6 elements each: see whether a division rounds")])
def test_advice_names_the_likely_cause(scenario, advice):
    done = checked("scenarios.py", scenario)
    assert done.findings and all(advice in finding["help"] for finding in done.findings), done.stderr


def test_a_race_is_printed_before_the_divergence_that_it_causes():
    done = checked("scenarios.py", "race_divides_a_group")
    assert [finding["rule"] for finding in done.findings] == ["data-race", "barrier-divergence"], done.stderr
    assert "which went on to the end without it" in done.stderr


def test_the_gaps_that_a_stopped_group_leaves_are_no_findings_but_others_are():
    done = checked("scenarios.py", "after_divergence")
    assert [(finding["rule"], finding["count"]) for finding in done.findings] == [
        ("barrier-divergence", 1), ("uninitialized-read", 512)], done.stderr


def test_accesses_that_overrun_one_buffer_print_as_one_block():
    done = checked("scenarios.py", "size_in_elements_twice", checks="bounds,races")
    assert [finding["message"].split()[-1] for finding in done.findings] == ["'in'", "'in'", "'out'"]
    assert (blocks_of(done, "error[out-of-bounds]"), done.stderr.count("\n  and ")) == (2, 1), done.stderr


def test_a_fault_is_known_when_the_queue_has_finished():
    assert only_finding(checked("scenarios.py", "finished", checks="bounds"))["rule"] == "out-of-bounds"


def test_each_launch_reports_only_its_own_faults():
    assert only_finding(checked("scenarios.py", "faults_far_apart", checks="bounds"))["count"] == 6


def test_pointers_into_shared_virtual_memory_keep_their_allocation():
    require("svm")
    done = checked("scenarios.py", "shared_memory", 512)
    assert (done.returncode, done.stdout, done.findings, done.report["unchecked"]) == (0, "1024\n", [], [])
    done = checked("scenarios.py", "shared_memory", 513)
    assert only_finding(done)["rule"] == "out-of-bounds"
    assert "middle[256] by work-item 512; valid indexes are -256..255" in done.stderr


def test_a_second_run_needs_no_rewriter(tmp_path):
    cache, no_time = {"CLEAT_CACHE_DIR": str(tmp_path)}, {"CLEAT_REWRITER_SECONDS": "0"}
    runs = [checked("scenarios.py", "queries", env=env) for env in (cache | no_time, cache, cache | no_time)]
    assert [len(done.report["unchecked"]) for done in runs] == [1, 0, 0]


def test_a_finding_names_the_included_file_and_the_work_item(tmp_path):
    done = checked("scenarios.py", "included", tmp_path, checks="bounds")
    finding = only_finding(done)
    site = finding["sites"][0]
    assert (site["file"], site["line"]) == (f"{tmp_path}/store.h", 2)
    assert site["text"] == "out[get_global_id(0)] = VALUE;"
    assert finding["count"] == 40
    assert "out[15] by work-item (15, " in done.stderr and "valid indexes are 0..14" in done.stderr


def test_a_twin_includes_the_header_that_the_driver_does(tmp_path):
    scenario = ("scenarios.py", "header_in_two_folders", tmp_path)
    assert checked(*scenario, checks="bounds").stdout == native(*scenario).stdout


def test_separately_compiled_units_are_checked():
    assert only_finding(checked("scenarios.py", "linked", checks="bounds"))["sites"][0]["line"] == 3


def test_checks_that_were_not_chosen_report_nothing():
    done = checked("scenarios.py", "linked", checks="barriers")
    assert (done.returncode, done.findings) == (0, [])


def test_a_binary_is_checked_only_if_an_earlier_run_saw_its_source(tmp_path):
    binary, cache = tmp_path / "binary", {"CLEAT_CACHE_DIR": str(tmp_path / "cache")}
    checked("scenarios.py", "save_binary", binary, env=cache)
    done = checked("scenarios.py", "load_binary", binary, 16, env=cache)
    assert only_finding(done)["rule"] == "out-of-bounds"
    done = checked("scenarios.py", "load_binary", binary, env={"CLEAT_NO_CACHE": "1"})
    assert done.report["unchecked"] == [{"kernel": "fill", "reason": "loaded from a binary"}]


@pytest.mark.parametrize("script, reason", [("kill -SEGV $$", "the rewriter crashed"),
                                            ("exec /bin/sleep 30", "the rewriter took more than 1 s"),
                                            (None, "cleat was built without Clang")])
def test_the_program_outlives_a_broken_rewriter(tmp_path, script, reason):
    shutil.copytree(BUILD / "lib/cleat", tmp_path / "lib/cleat",
                    ignore=shutil.ignore_patterns("cleat-rewriter"))
    (tmp_path / "bin").mkdir()
    shutil.copy(BUILD / "bin/cleat", tmp_path / "bin")
    if script:
        rewriter = tmp_path / "lib/cleat/cleat-rewriter"
        rewriter.write_text(f"#!/bin/sh\n{script}\n")
        rewriter.chmod(0o755)
    done = run(tmp_path / "bin/cleat", "check", "--checks", "bounds", "--", sys.executable, "-B",
               HERE / "scenarios.py", "queries", env={"CLEAT_REWRITER_SECONDS": "1"})
    assert (done.returncode, done.stdout.split()[0]) == (0, "512")
    assert f"not checked: 'fill' ({reason}" in done.stderr
