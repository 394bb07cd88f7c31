"""The files in written/, which the release wrote, still serve. Today's files have all that those have."""

import numpy as np
import pytest
from programs import HAS_REWRITER, output_of
from released import assert_holds, json_of, outline, read_json, run_line

TRAINING = "som train rows.csv --label name --ignore note --map 2x3 --scale standard --epochs 40 --esom"
SAVED_EPOCHS = 2
needs_rewriter = pytest.mark.skipif(not HAS_REWRITER, reason="built without Clang")


def assert_same_table(path):
    today, released = (np.genfromtxt(table, delimiter=",", names=True, dtype=None, encoding="utf-8")
                       for table in (path, "model/best_units.csv"))
    for name in ("label", "row", "column"):
        assert today[name].tolist() == released[name].tolist()
    assert today["distance"] == pytest.approx(released["distance"], abs=1e-4)


def test_the_model_places_rows_as_it_did():
    run_line("som map model rows.csv --label name --ignore note --out places.csv")
    assert_same_table("places.csv")


@pytest.mark.parametrize("name", ["codebook.npy", "map.wts"])
def test_the_codebook_starts_a_training(name):
    run_line(f"{TRAINING.replace('--epochs 40', '--epochs 0')} --init model/{name} --out new")
    assert np.load("new/codebook.npy") == pytest.approx(np.load("model/codebook.npy"), abs=1e-5)


def test_a_training_replaces_the_model():
    run_line(f"{TRAINING.replace('2x3', '3x3')} --out model")
    assert np.load("model/codebook.npy").shape == (3, 3, 3)


def test_the_checkpoint_resumes_to_the_model():
    assert len(json_of(f"{TRAINING} --out stopped")["epoch_seconds"]) == 40 - SAVED_EPOCHS
    assert np.load("stopped/codebook.npy") == pytest.approx(np.load("model/codebook.npy"), abs=1e-4)
    assert_same_table("stopped/best_units.csv")
    kept = {"version", "rows", "columns", "features", "hexagonal", "toroidal", "name", "role"}
    assert_holds(read_json("stopped/model.json"), outline(read_json("model/model.json"), kept))


@pytest.fixture
def faulty():
    output_of("cc", "-g", "faulty.c", "-o", "faulty", "-lOpenCL")
    return "-- ./faulty"


@needs_rewriter
def test_reports_have_what_they_had(faulty):
    run_line(f"check --checks host,bounds,uninitialized,races,barriers --report new.json --sarif new.sarif "
             f"{faulty}", status=3)
    kept = {"version", "rule", "severity", "count", "kernel", "role", "line", "function", "checks", "kernels",
            "processes", "suppressed", "program_status"}
    assert_holds(read_json("new.json"), outline(read_json("report.json"), kept))
    results = [{"ruleId": finding["rule"], "level": finding["severity"], "message": {"text": str},
                "locations": [{"physicalLocation": {"artifactLocation": {"uri": str}}}]}
               for finding in read_json("new.json")["findings"]]
    assert_holds(read_json("new.sarif"), {"version": "2.1.0", "runs": [{"results": results}]})


@needs_rewriter
def test_the_suppressions_hide_all_findings(faulty):
    run_line(f"check --suppressions faulty.supp --fail-on warning --report new.json {faulty}", status=7)
    assert_holds(read_json("new.json"), {"findings": [], "suppressed": 3})


def test_a_trace_has_what_it_had(faulty):
    run_line(f"trace --out new.json {faulty}", status=7)
    assert_holds(read_json("new.json"), outline(read_json("trace.json"), {"version", "ph", "cat", "size"}))
