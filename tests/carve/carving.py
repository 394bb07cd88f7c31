"""What the tests of cleat carve share."""
import numpy as np

from programs import ROOT, cleat_json

COASTER = [ROOT / "examples" / "data" / "coaster.nc", "--stock=-45,-45,-8,45,45,0", "--tool", "T1=flat:6",
           "--tool", "T2=ball:4", "--tool", "T3=vbit:8,angle=90", "--tool", "T4=flat:3"]
STOCK = "--stock=0,0,-10,40,30,0"


def mill(gcode, *flags, tool="flat:6", stock=STOCK, spacing=0.1):
    return cleat_json("carve", "-", stock, "--spacing", spacing, "--tool", tool, *flags, stdin=gcode.encode())


def read_stl(path):
    """The normals and the corners of a binary STL file."""
    data = path.read_bytes()
    layout = [("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")]
    records = np.frombuffer(data, layout, offset=84)
    assert len(records) == int.from_bytes(data[80:84], "little")
    return records["normal"], records["corners"]


def watertight_volume(path):
    """The volume inside an STL file, each of whose edges must be run once in each direction."""
    normals, corners = read_stl(path)
    index = np.unique((corners.reshape(-1, 3) + 0).view("V12"), return_inverse=True)[1].reshape(-1, 3)
    starts, ends = index.ravel(), np.roll(index, -1, axis=1).ravel()
    forward = np.sort(starts << 32 | ends)
    assert np.all(np.diff(forward) != 0)
    assert np.array_equal(forward, np.sort(ends << 32 | starts))
    a, b, c = corners.astype(float).transpose(1, 0, 2)
    areas = np.cross(b - a, c - a)
    assert np.allclose(areas / np.linalg.norm(areas, axis=1, keepdims=True), normals, atol=1e-5)
    return np.sum(a * areas) / 6
