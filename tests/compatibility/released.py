"""Compares today's results with those of the release. A result may have gained keys."""
import json
import shlex
from numbers import Real
from pathlib import Path

from programs import cleat

HERE = Path(__file__).resolve().parent


def run_line(line, status=0, **options):
    done = cleat(*shlex.split(line), **options)
    assert done.returncode == status, done.stderr
    return done


def json_of(line, **options):
    return json.loads(run_line(line + " --json", **options).stdout)


def read_json(path):
    return json.loads(Path(path).read_text())


def assert_holds(result, expected, path="result"):
    """In `expected`, a type stands for any value of it, [x, ...] for one or more of x, and a tuple for a list
    that has those elements among others."""
    if isinstance(expected, type):
        assert isinstance(result, expected), path
    elif isinstance(expected, dict):
        for key, value in expected.items():
            assert key in result, f"{path} lacks '{key}'"
            assert_holds(result[key], value, f"{path}.{key}")
    elif isinstance(expected, list):
        if expected[1:] == [...]:
            expected = expected[:1] * max(1, len(result))
        assert isinstance(result, list) and len(result) == len(expected), path
        for index, value in enumerate(expected):
            assert_holds(result[index], value, f"{path}[{index}]")
    elif isinstance(expected, tuple):
        assert isinstance(result, list), path
        for value in expected:
            assert any(holds(element, value) for element in result), f"{path} lacks {value}"
    else:
        assert result == expected, f"{path} is {result}"


def holds(result, expected):
    try:
        assert_holds(result, expected)
    except AssertionError:
        return False
    return True


def outline(document, kept):
    """The document with types in place of its values, except under the keys in `kept`."""
    if isinstance(document, dict):
        return {key: value if key in kept else outline(value, kept) for key, value in document.items()}
    if isinstance(document, list):
        return tuple(outline(value, kept) for value in document)
    return Real if isinstance(document, float) else type(document)
