import pytest


@pytest.fixture
def save(tmp_path):
    """Writes files, given as name to text or bytes, exactly as they are. Returns their folder."""

    def save(files, folder="in"):
        for name, content in files.items():
            path = tmp_path / folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / folder

    return save
