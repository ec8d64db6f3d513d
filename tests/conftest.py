from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("quick")

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session")
def shared():
    """The folder of public corpora and real exports, which is not part of the project."""
    if not SHARED.is_dir():
        pytest.skip("needs the corpora and user files in ../shared")
    return SHARED


@pytest.fixture(autouse=True)
def _own_studies_folder(tmp_path_factory, monkeypatch):
    """No test may touch the user's studies."""
    monkeypatch.setenv("CEDL_HOME", str(tmp_path_factory.mktemp("cedl-home")))
