import pytest


@pytest.fixture(autouse=True)
def _scratch_folder(tmp_path, monkeypatch):
    """A run keeps its journal in the current folder."""
    monkeypatch.chdir(tmp_path)
