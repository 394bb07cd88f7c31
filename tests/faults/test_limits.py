"""Input past a limit of docs/limits.md is refused before it is read whole, or can exhaust the stack."""
import os
import shutil
import struct
import zlib

import pytest

from programs import cleat, cleat_json

CARVE = ("carve", "--tool", "flat:6")


def refusal(*arguments, **options):
    done = cleat(*arguments, **options)
    assert done.returncode == 1 and len(done.stderr) < 1000, done.stderr[:1000]
    return done.stderr


@pytest.mark.parametrize("arguments, message", [
    ((*CARVE, "/dev/zero"), "'/dev/zero' has a line longer than 8.00 MiB"),
    (("run", "/dev/zero"), "'/dev/zero': it is longer than 64.00 MiB"),
    (("check", "--suppressions", "/dev/zero", "--", "true"), "'/dev/zero': it is longer than 64.00 MiB"),
    (("sum", "/dev/zero"), "neither text nor a .npy file"),
    (("ants", "--world", "/dev/zero"), "not a PNG file"),
])
def test_an_endless_file_is_refused(arguments, message):
    assert message in refusal(*arguments)


def test_a_huge_file_is_refused_by_its_size(tmp_path):
    path = tmp_path / "huge"
    path.write_bytes(b"\x89PNG\r\n\x1a\n")
    os.truncate(path, 3 << 30)
    assert "is longer than 2.00 GiB" in refusal(*CARVE, path)
    assert "is 2.00 GiB or longer" in refusal("ants", "--world", path)


def test_a_picture_cannot_claim_more_pixels_than_its_bytes_hold(tmp_path):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    header = b"IHDR" + struct.pack(">IIBBBBB", 16384, 16384, 8, 2, 0, 0, 0)
    (tmp_path / "world.png").write_bytes(b"\x89PNG\r\n\x1a\n" + chunk(header) + chunk(b"IDATx"))
    assert "46 bytes cannot hold 16384 x 16384 pixels" in refusal("ants", "--world", tmp_path / "world.png")


@pytest.mark.parametrize("opening", ["[", "-", "#", "abs["])
def test_an_expression_nests_64_deep(opening):
    assert "nested over 64 deep" in refusal(*CARVE, "-", stdin=b"G0 X" + opening.encode() * 1_000_000)


def test_an_array_has_64_axes():
    def array(axes):
        header = f"{{'descr': '|u1', 'fortran_order': False, 'shape': {(1,) * axes}}}".encode()
        return b"\x93NUMPY\1\0" + struct.pack("<H", len(header)) + header + b"\7"

    assert cleat_json("sum", "-", stdin=array(64))["sum"] == 7
    assert "more than 64 axes" in refusal("sum", "-", stdin=array(65))


def test_a_map_description_of_any_depth_is_read(inputs, tmp_path):
    folder = shutil.copytree(inputs / "map", tmp_path / "map")
    sound = (folder / "model.json").read_text()
    deep = "[" * 500_000 + "]" * 500_000
    (folder / "model.json").write_text(sound.replace("{", f'{{"notes": {deep}, ', 1))
    assert cleat_json("som", "map", folder, inputs / "rows.npy")["count"] == 2100
    (folder / "model.json").write_text(sound.replace('"rows": 2', f'"rows": {deep}'))
    assert "'rows' is an array" in refusal("som", "map", folder, inputs / "rows.npy")
