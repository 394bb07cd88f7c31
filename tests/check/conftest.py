import pytest
from checking import HERE, compile_scenarios


@pytest.fixture(scope="session")
def program(tmp_path_factory):
    """programs/processes.c, built."""
    return compile_scenarios(tmp_path_factory.mktemp("program"), [HERE / "programs" / "processes.c"])
