"""File names, kernel text and labels stay text in JSON, SARIF and CSV."""
import csv
import json
import os
import re
from urllib.parse import unquote_to_bytes

import pytest

from checking import HOST, compile_program
from programs import CLEAT, HAS_REWRITER, cleat, output_of

ODD_NAME = b'a "b" \\c\t\x1b[1m%41#?{0}[x](1)=\xe9e\xc3\xa9'
ODD_COMMENT = b'// "\\ \x01\x1b {0} \xff</script>'

PROGRAM = b"""#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
int main(void) {
    cl_platform_id platform;
    clGetPlatformIDs(1, &platform, 0);
    cl_device_id device;
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, 0);
    cl_context context = clCreateContext(0, 1, &device, 0, 0, 0);
    const char* source = "#error {0} [here](1)";
    clBuildProgram(clCreateProgramWithSource(context, 1, &source, 0, 0), 0, 0, 0, 0, 0); %s
}
""" % ODD_COMMENT


def as_text(odd):
    return odd.decode(errors="replace")


def reports(folder, *command, options):
    """Python's parser is strict: it takes neither control characters nor bytes that are no UTF-8."""
    done = cleat("check", *options, "--report", "r.json", "--sarif", "r.sarif", "--", *command, cwd=folder)
    assert done.returncode == 3, done.stderr
    report, sarif = (json.loads((folder / name).read_bytes().decode()) for name in ("r.json", "r.sarif"))
    return report["findings"][0], sarif["runs"][0]["results"][0]


def assert_located_in(result, name):
    place = result["locations"][0]["physicalLocation"]
    uri = place["artifactLocation"]["uri"]
    assert re.fullmatch(r"([\w/.~-]|%[0-9A-F]{2})+", uri, re.ASCII) and unquote_to_bytes(uri) == name
    assert place["region"]["snippet"]["text"].endswith(as_text(ODD_COMMENT))


def test_a_program_in_an_odd_folder_is_reported_with_its_lines(tmp_path):
    folder = tmp_path / os.fsdecode(ODD_NAME)
    folder.mkdir()
    (folder / "main.c").write_bytes(PROGRAM)
    finding, result = reports(tmp_path, compile_program(folder / "main", folder / "main.c"), options=HOST)

    site = next(site for site in finding["sites"] if "module" in site)
    assert (site["file"], site["line"]) == (f"{tmp_path}/{as_text(ODD_NAME)}/main.c", 10)
    assert site["text"].endswith(as_text(ODD_COMMENT))
    assert r"{{0}} \[here\](1)" in result["message"]["text"]
    assert_located_in({"locations": [*result["locations"], *result.get("relatedLocations", [])][-1:]},
                      ODD_NAME + b"/main.c")


@pytest.mark.skipif(not HAS_REWRITER, reason="built without Clang")
def test_a_kernel_in_an_odd_file_runs_and_is_reported(tmp_path):
    name = ODD_NAME + b"/line\nbreak.cl"
    path = tmp_path / os.fsdecode(name)
    path.parent.mkdir()
    path.write_bytes(b"kernel void k(global int* out) {\n  out[4] = 1; " + ODD_COMMENT + b"\n}\n")
    finding, result = reports(tmp_path, CLEAT, "run", os.fsdecode(name), "--out", "out=out.npy", "--range", 4,
                              options=("--checks", "bounds"))
    assert (finding["sites"][0]["file"], finding["sites"][0]["line"]) == (as_text(name), 2)
    assert_located_in(result, name)


def test_labels_stay_text_for_a_spreadsheet(tmp_path):
    formulas = ["=1+1", "+cmd|' /C calc'!A0", "-2+3", "@SUM(1)", "\r=1"]
    plain = ['say "hi", Zoë', "two\nlines", "a\x1b[1m", "-3.5", "x=1"]
    with open(tmp_path / "rows.csv", "w", newline="", encoding="cp1252") as file:
        csv.writer(file).writerows([["name", "=a", '"b"', "c\x01é"],
                                    *([label, row, 2, 3] for row, label in enumerate(formulas + plain))])
    output_of(CLEAT, "som", "train", "rows.csv", "--label", "name", "--map", "2x2", "--out", ".",
              cwd=tmp_path)

    with open(tmp_path / "best_units.csv", newline="", encoding="utf-8") as file:
        assert [row["label"] for row in csv.DictReader(file)] == ["'" + label for label in formulas] + plain
    columns = json.loads((tmp_path / "model.json").read_bytes().decode())["input_columns"]
    assert [column["name"] for column in columns] == ["name", "=a", '"b"', "c\x01é"]
