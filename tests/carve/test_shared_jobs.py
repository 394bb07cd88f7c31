"""Public jobs from real post-processors, which are kept beside the project and not in it."""
import pytest

from carving import watertight_volume
from programs import ROOT, cleat, cleat_json

SHARED = ROOT.parent / "shared" / "carve"
pytestmark = pytest.mark.skipif(not SHARED.is_dir(), reason=f"{SHARED} is absent")


@pytest.mark.parametrize("name, count", [("straight", 65_315), ("diagonal", 85_895), ("zigzag", 148_616),
                                         ("single_point", 515)])
def test_paths(name, count):
    path = SHARED / "paths" / f"{name}.csv"
    assert cleat_json("carve", path, "--grid", "1000x500x100", "--tool", "sphere:10")["cut_points"] == count


def test_a_relief(tmp_path):
    job = ("carve", SHARED / "gcode" / "camotics_bear.nc", "--stock=0,0,-20,80,80,0", "--tool", "ball:3.175")
    result = cleat_json(*job, "--spacing", 0.1)
    assert result["removed_volume"] == pytest.approx(88_266, rel=1e-3)
    assert result["collisions"] == []
    cleat_json(*job, "--spacing", 0.5, "--out", tmp_path / "part.stl")
    assert 128_000 - watertight_volume(tmp_path / "part.stl") == pytest.approx(88_266, rel=1e-3)


@pytest.mark.parametrize("name", ["linuxcnc_cds.ngc", "linuxcnc_tort.ngc", "fusion360_circle_test.nc",
                                  "vectric_cross2.tap", "pcb2gcode_drill.ngc"])
def test_jobs_that_run(name):
    result = cleat_json("carve", SHARED / "gcode" / name, "--tool", "flat:2", "--spacing", 0.25)
    assert result["removed_volume"] > 0


@pytest.mark.parametrize("name, line, cause", [("haas_drill_cycles.ncf", 9, "P has no number"),
                                               ("cncjs_circle_diamond_square.gcode", 624, "the arc starts")])
def test_jobs_with_a_fault(name, line, cause):
    done = cleat("carve", SHARED / "gcode" / name, "--tool", "flat:2")
    assert done.returncode == 1
    assert f"line {line} of" in done.stderr and cause in done.stderr
