import os
from pathlib import Path

import pytest
from hypothesis import settings

import fastem
from tests import toy

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    """The folder of public corpora."""
    folder = Path(os.environ.get("FASTEM_DATA", Path(__file__).parents[2] / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip(f"no corpora at {folder}; set FASTEM_DATA")
    return folder


@pytest.fixture(scope="session")
def toy_model():
    return fastem.train(toy.corpus("train", 60))


@pytest.fixture(scope="session")
def bundled():
    return fastem.load()
