"""The STL and the picture of a milled part."""
import zlib

import numpy as np
import pytest

from carving import COASTER, mill, read_stl, watertight_volume
from programs import cleat_json


def test_the_example_is_watertight_and_has_the_volume_left(tmp_path):
    result = cleat_json("carve", *COASTER, "--spacing", 0.4, "--out", tmp_path / "part.stl")
    assert result["collisions"] == []
    removed = 90 * 90 * 8 - watertight_volume(tmp_path / "part.stl")
    assert removed == pytest.approx(result["removed_volume"], rel=1e-3)


def test_level_areas_take_few_triangles(tmp_path):
    mill("G0 X0 Y0 Z5\n", "--out", tmp_path / "part.stl")
    assert watertight_volume(tmp_path / "part.stl") == pytest.approx(12000)
    assert len(read_stl(tmp_path / "part.stl")[1]) < 10 * (400 + 300)


def test_a_cut_right_through_is_a_gap(tmp_path):
    mill("G0 X20 Y-5 Z-10\nG1 Y35 F100\n", "--out", tmp_path / "part.stl", spacing=0.5)
    assert watertight_volume(tmp_path / "part.stl") == pytest.approx(34 * 30 * 10)
    assert np.abs(read_stl(tmp_path / "part.stl")[1][..., 0] - 20).min() == 3


def test_every_pattern_of_holes_is_watertight(tmp_path):
    random = np.random.default_rng(7)
    cells = zip(*random.integers(0, (40, 30), (1500, 2)).T, random.choice([-10, -10, -4], 1500))
    job = "G0 Z1 F100\n" + "".join(f"G81 R1 X{x}.5 Y{y}.5 Z{z}\n" for x, y, z in cells)
    result = mill(job, "--out", tmp_path / "part.stl", tool="flat:0.5", spacing=1)
    left = 12000 - result["removed_volume"]
    assert watertight_volume(tmp_path / "part.stl") == pytest.approx(left, rel=0.15)


def read_brightness(path):
    """The red channel of a PNG of 8-bit RGB."""
    data, packed, at = path.read_bytes(), b"", 8
    while at < len(data):
        size = int.from_bytes(data[at:at + 4], "big")
        packed += data[at + 8:at + 8 + size] if data[at + 4:at + 8] == b"IDAT" else b""
        at += size + 12
    width, height = np.frombuffer(data, ">u4", 2, 16)
    rows = np.frombuffer(zlib.decompress(packed), np.uint8).reshape(height, -1)
    red = np.zeros((height + 1, width + 1), int)
    for y, x in np.ndindex(height, width):
        left, up, corner = red[y + 1, x], red[y, x + 1], red[y, x]
        paeth = min((left, up, corner), key=lambda near: abs(left + up - corner - near))
        red[y + 1, x + 1] = (rows[y, 1 + 3 * x] + (0, left, up, (left + up) // 2, paeth)[rows[y, 0]]) % 256
    return red[1:, 1:]


def test_the_picture_shows_a_groove_s_two_flanks(tmp_path):
    mill("G0 X-5 Y22 Z-1\nG1 X20 F100\n", "--out", tmp_path / "part.png", tool="ball:6", spacing=0.5)
    picture = read_brightness(tmp_path / "part.png")
    uncut = picture[-1, -1]
    assert picture.shape == (60, 80)
    assert np.all(picture[25:] == uncut) and np.all(picture[:, 50:] == uncut)
    assert picture[12, 10] + 40 < uncut < picture[19, 10]
