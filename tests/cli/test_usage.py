"""What holds for the cleat command as a whole."""
import re

import pytest
from programs import cleat


def test_version():
    done = cleat("--version")
    assert done.returncode == 0
    assert re.fullmatch(r"cleat \d+\.\d+\.\d+\n", done.stdout)


@pytest.mark.parametrize("arguments", [[], ["nonsense"], ["--nonsense"]])
def test_wrong_usage_exits_with_2_and_keeps_stdout_empty(arguments):
    done = cleat(*arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert "--help" in done.stderr
