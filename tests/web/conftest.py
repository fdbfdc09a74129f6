import httpx
import pytest

import fastem
from tests import browsing


@pytest.fixture(scope="session")
def model():
    return fastem.load()


@pytest.fixture(scope="session")
def address(model):
    settings = {"allow_hosts": ["lab.test"], "allow_origins": ["https://app.test"], "max_bytes": 300_000}
    with browsing.running(model, **settings) as address:
        yield address


@pytest.fixture(scope="session")
def client(address):
    with httpx.Client(base_url=address, trust_env=False, timeout=60) as client:
        yield client
