import pytest

import fastem
from tests.entities import samples


@pytest.fixture(scope="session")
def syntax_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("syntax")
    (folder / "toy.conllu").write_text(f"{samples.CONLLU}\n" * 20)
    (folder / "toy.trees").write_text(f"{samples.TREE}\n" * 20)
    fastem.train_syntax([folder / "toy.conllu", folder / "toy.trees"]).save(folder / "model")
    return folder / "model"


@pytest.fixture(scope="session")
def syntax(syntax_folder):
    return fastem.load(syntax_folder)


@pytest.fixture(scope="session")
def single(syntax):
    return fastem.train_ner(samples.corpus("train", 60), syntax=syntax)


@pytest.fixture(scope="session")
def ensemble(syntax):
    return fastem.train_ner(samples.corpus("train", 60), ensemble=True, syntax=syntax)


@pytest.fixture(scope="session", params=["single", "ensemble"])
def model(request):
    return request.getfixturevalue(request.param)
