import numpy as np
import pytest

KERNEL = """typedef float number;
__kernel void twice(__global const number* a, __global number* b, __global number* c) {
    const size_t index = get_global_id(0);
    b[index] = 2 * a[index];
    c[index] = a[index] + 1;
}
"""


@pytest.fixture(scope="session")
def inputs(tmp_path_factory):
    """A folder with a small input for each command. Its name does not reach a kernel's cached source."""
    folder = tmp_path_factory.mktemp("inputs")
    random = np.random.default_rng(1)
    np.save(folder / "few.npy", random.random(100, np.float32))
    np.save(folder / "many.npy", random.random(70_000, np.float32))
    np.save(folder / "pieces.npy", random.random(40_000))
    np.save(folder / "rows.npy", random.random((2100, 3), np.float32))
    (folder / "few.csv").write_text("".join(f"{number}.5\n" for number in range(100)))
    (folder / "twice.cl").write_text('#line 1 "twice.cl"\n' + KERNEL)
    (folder / "job.nc").write_text("G0 X2 Y2 Z5\nG1 Z-1 F100\nG1 X8 Y6\nG0 Z5\n")
    (folder / "path.csv").write_text("x,y,z\n2,2,2\n14,9,5\n")
    (folder / "map").mkdir()
    np.save(folder / "map" / "codebook.npy", random.random((2, 2, 3), np.float32))
    (folder / "map" / "model.json").write_text(
        '{"version": 1, "rows": 2, "columns": 2, "features": 3, "hexagonal": false, "toroidal": false,'
        ' "scaling": null, "input_columns": []}')
    return folder
