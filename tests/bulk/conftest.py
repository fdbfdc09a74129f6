import gzip

import pytest

from tests import toy
from tests.formats.pubmed_samples import article_set, citation


@pytest.fixture(scope="session")
def choices(toy_model, tmp_path_factory):
    """A model that works on raw text, as keywords."""
    folder = tmp_path_factory.mktemp("bulk")
    toy_model.save(folder / "model")
    (folder / "names.tsv").write_text("".join(f"{name}\tProtein\n" for name in toy.PROTEINS))
    return {"model": folder / "model", "lexicon": folder / "names.tsv", "shard_size": 5}


@pytest.fixture
def baseline(tmp_path):
    """A folder with one file of 200 records."""
    records = [citation(number, d.text) for number, d in enumerate(toy.corpus("b", 200), 1)]
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "n1.xml.gz").write_bytes(gzip.compress(article_set(*records).encode()))
    return tmp_path / "in"
