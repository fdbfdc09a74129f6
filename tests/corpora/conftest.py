import pytest

from fastem.corpora import load_config


@pytest.fixture
def config(tmp_path):
    """Loads a configuration from its text."""

    def load(text):
        path = tmp_path / "config.toml"
        path.write_text(text, encoding="utf-8")
        return load_config(path)

    return load
