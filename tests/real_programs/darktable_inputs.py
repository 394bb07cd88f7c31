"""Writes in.dng, a small raw photograph, and in.xmp, its edits: a preset of each module that has some.

Without edits darktable launches two kernels. The presets come from config/data.db, which any run makes.
"""
import sqlite3
import struct
from pathlib import Path

import numpy as np

WIDTH, HEIGHT = 192, 128
PRESETS = {
    "atrous": "clarity", "basecurve": "Nikon D750", "bilat": "clarity", "borders": "15:10 postcard white",
    "channelmixer": "B/W Ilford FP4", "channelmixerrgb": "swap G and B", "colorbalance": "generic film",
    "colorbalancergb": "basic colorfulness: standard", "colorchecker": "it8 skin tones",
    "colorcorrection": "warm tone", "colorzones": "polarizing filter",
    "denoiseprofile": "wavelets: chroma only", "diffuse": "inpaint highlights",
    "filmic": "12 EV (outdoors)", "flip": "flip vertically", "graduatednd": "blue ND2 (soft)",
    "lowlight": "twilight", "lowpass": "local contrast mask", "monochrome": "red filter",
    "negadoctor": "color film", "profile_gamma": "12 EV dynamic range (generic)",
    "relight": "fill-light 0.25EV with 4 zones", "rgbcurve": "gamma 2.0", "sharpen": "sharpen",
    "sigmoid": "neutral gray", "splittoning": "authentic sepia", "tonecurve": "contrast - high (linear)",
    "vignette": "lomo"}
BYTE, ASCII, SHORT, LONG, SIGNED_RATIONAL = (1, "B"), (2, "B"), (3, "H"), (4, "I"), (10, "i")


def raw_photograph():
    """An uncompressed DNG with a Bayer pattern: the header, the pixels, long values and the directory."""
    pixels = np.add.outer(np.arange(HEIGHT) * 150, np.arange(WIDTH) * 200)
    pixels += np.random.default_rng(1).integers(0, 8000, pixels.shape)
    body = pixels.astype("<u2").tobytes()
    identity = [part for value in np.eye(3, dtype=int).flat for part in (value, 1)]
    tags = {254: (LONG, [0]), 256: (LONG, [WIDTH]), 257: (LONG, [HEIGHT]), 258: (SHORT, [16]),
            259: (SHORT, [1]), 262: (SHORT, [32803]), 271: (ASCII, b"Test\0"), 272: (ASCII, b"Ramp\0"),
            273: (LONG, [8]), 277: (SHORT, [1]), 278: (LONG, [HEIGHT]), 279: (LONG, [len(body)]),
            33421: (SHORT, [2, 2]), 33422: (BYTE, [0, 1, 1, 2]), 50706: (BYTE, [1, 4, 0, 0]),
            50708: (ASCII, b"Test Ramp\0"), 50721: (SIGNED_RATIONAL, identity), 50778: (SHORT, [21])}
    directory = struct.pack("<H", len(tags))
    for tag, (kind, values) in tags.items():
        value = struct.pack(f"<{len(values)}{kind[1]}", *values)
        if len(value) > 4:
            value, body = struct.pack("<I", 8 + len(body)), body + value + bytes(len(value) % 2)
        count = len(values) // 2 if kind == SIGNED_RATIONAL else len(values)
        directory += struct.pack("<HHI4s", tag, kind[0], count, value)
    return struct.pack("<2sHI", b"II", 42, 8 + len(body)) + body + directory + bytes(4)


def edits():
    database = sqlite3.connect("config/data.db")
    query = ("select op_version, op_params, blendop_version, blendop_params from presets "
             "where operation = ? and name = ?")
    steps = ""
    for number, (module, preset) in enumerate(PRESETS.items()):
        version, settings, blend_version, blend = database.execute(query, (module, preset)).fetchone()
        steps += (f'<rdf:li darktable:num="{number}" darktable:operation="{module}" darktable:enabled="1" '
                  f'darktable:modversion="{version}" darktable:params="{settings.hex()}" '
                  f'darktable:multi_name="" darktable:multi_priority="0" '
                  f'darktable:blendop_version="{blend_version}" darktable:blendop_params="{blend.hex()}"/>\n')
    return f"""<x:xmpmeta xmlns:x="adobe:ns:meta/">
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description rdf:about="" xmlns:darktable="http://darktable.sf.net/" darktable:xmp_version="5"
    darktable:history_end="{len(PRESETS)}" darktable:iop_order_version="2">
<darktable:history><rdf:Seq>
{steps}</rdf:Seq></darktable:history></rdf:Description></rdf:RDF></x:xmpmeta>
"""


if __name__ == "__main__":
    Path("in.dng").write_bytes(raw_photograph())
    Path("in.xmp").write_text(edits())
