"""PoCL gets some of these kernels wrong by itself, so their results are computed here."""
import zlib

import numpy as np
import pytest
from checked import HERE, checked


def expected_output():
    ids = np.arange(128, dtype=np.int32)
    lanes = ids % 64
    rotated = np.where(lanes % 3 == 1, -1, 2 * (64 + (lanes + 1) % 64))
    results = {"helper_in_one_group": np.where(ids < 64, 5 + 3, rotated + 2 * 67),
               "returns_before_and_after_a_sum": np.where(ids == 64, ids[64:].sum(), 0)}
    return "".join(f"{name} {zlib.crc32(out.astype(np.int32))}\n" for name, out in results.items())


@pytest.mark.parametrize("checks", ["bounds,barriers", "bounds,uninitialized,races,barriers"])
def test_twins_give_the_right_results(checks):
    done = checked("run_kernels.py", HERE / "conditional_barriers.cl", checks=checks)
    assert (done.returncode, done.findings, done.report["unchecked"]) == (0, [], []), done.stderr
    assert done.stdout == expected_output()
