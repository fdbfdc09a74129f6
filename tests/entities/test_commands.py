import json

import pytest

import fastem
from tests.entities import samples
from tests.test_cli import run


@pytest.fixture(scope="module")
def folder(tmp_path_factory, single):
    folder = tmp_path_factory.mktemp("commands")
    single.save(folder / "model")
    fastem.write(samples.corpus("devel", 10), folder / "devel.iob2")
    return folder


@pytest.mark.parametrize("suffix", [".iob2", ".pubtator", ".jsonl", ""])
def test_train_extract_evaluate(syntax_folder, tmp_path, suffix):
    train, devel, out = (tmp_path / f"{name}{suffix}" for name in ("train", "devel", "out"))
    fastem.write(samples.corpus("train", 60), train)
    fastem.write(samples.corpus("devel", 10), devel)
    result = run("train-ner", train, "-o", tmp_path / "model", "--syntax", syntax_folder)
    assert "Cell, DNA, Protein from 60 documents" in result.stderr
    run("extract", devel, "-m", tmp_path / "model", "-o", out)
    report = json.loads(run("evaluate", devel, out, "--criteria", "entities", "--json").stdout)
    assert report["total"]["f1"] == 100 and set(report["types"]) == {"Cell", "DNA", "Protein"}


def test_an_ensemble_is_trained_and_described(folder, syntax_folder, tmp_path):
    run("train-ner", folder / "devel.iob2", "-o", tmp_path / "m", "--ensemble", "--syntax", syntax_folder)
    assert "pairwise (SVM)" in run("info", tmp_path / "m").stdout


def test_extract_keeps_an_iob2_files_tokens_and_ignores_its_tags(folder):
    words = ["KLM-3", "binds", "ABC2", "in", "T", "cells", "."]
    text = "".join(f"{word}\tO\n" for word in words)
    result = run("extract", "-", "-m", folder / "model", "--to", "iob2", input=text)
    tags = ["B-Protein", "O", "B-Protein", "O", "B-Cell", "I-Cell", "O"]
    assert result.stdout == "".join(f"{word}\t{tag}\n" for word, tag in zip(words, tags, strict=True)) + "\n"


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["train-ner", "{}/devel.iob2", "-o", "{}/model"], 1, "already holds a model"),
        (
            ["train-ner", "{}/devel.iob2", "-o", "{}/new", "--syntax", "{}/model", "--from", "pubtator"],
            1,
            "devel.iob2:1",
        ),
        (["train-ner", "{}/none.iob2", "-o", "{}/new", "--syntax", "{}/model"], 1, "none.iob2"),
        (["train-ner", "-o", "{}/new"], 2, "CORPUS"),
        (["extract", "{}/devel.iob2", "-m", "{}/model", "--types", "Binding"], 1, "entities alone"),
    ],
)
def test_a_mistake_gets_a_message_and_a_status(folder, arguments, status, message):
    assert message in run(*(argument.format(folder) for argument in arguments), status=status).stderr
