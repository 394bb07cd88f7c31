"""Every example runs under all of cleat's checks with no error, no warning and no unchecked kernel."""
import pytest
from checking import assert_clean
from programs import BUILD, ROOT

EXAMPLES = sorted(main.parent.name for main in (ROOT / "examples").glob("*/main.cpp"))


@pytest.mark.parametrize("name", EXAMPLES)
def test_example(name, tmp_path):
    assert_clean(BUILD / "bin" / name, cwd=tmp_path)
