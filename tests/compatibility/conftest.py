import shutil

import pytest
from released import HERE


@pytest.fixture(autouse=True)
def scratch_copy(tmp_path, monkeypatch):
    """Each test runs in a folder of its own, with the inputs and the files that the release wrote."""
    for folder in ("inputs", "written"):
        shutil.copytree(HERE / folder, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
