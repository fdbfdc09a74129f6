import json

import pytest
from click.testing import CliRunner

import fastem
from fastem.cli import main
from tests import toy


def run(*arguments, status=0, **options):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False, **options)
    assert result.exit_code == status, result.output
    return result


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cli")
    fastem.write(toy.corpus("train", 60), folder / "toy/train")
    fastem.write(toy.corpus("devel", 10), folder / "toy/devel")
    run("train", folder / "toy/train", "-o", folder / "model")
    return folder


def test_train_extract_evaluate(folder, tmp_path):
    run("extract", folder / "toy/devel", "-m", folder / "model", "--to", "standoff", "-o", tmp_path / "out")
    report = json.loads(
        run("evaluate", folder / "toy/devel", tmp_path / "out", "--criteria", "ge-task1", "--json").stdout
    )
    assert report["total"]["f1"] == 100


def test_extract_streams_json_lines(folder):
    record = {
        "text": "ERK binds to Akt.",
        "entities": [{"id": "T1", "type": "Protein", "start": 0, "end": 3}],
    }
    record["entities"].append({"id": "T2", "type": "Protein", "start": 13, "end": 16})
    result = run(
        "extract", "-", "-m", folder / "model", "--types", "Binding,Methylation", input=json.dumps(record)
    )
    (event,) = json.loads(result.stdout)["events"]
    assert event["arguments"] == [{"role": "Theme", "ref": "T1"}, {"role": "Theme2", "ref": "T2"}]


def test_extract_does_not_overwrite_gold_answers(folder):
    gold = folder / "toy/devel"
    before = {path: path.read_bytes() for path in gold.iterdir()}
    assert "never replaced" in run("extract", gold, "--to", "standoff", "-o", gold, status=1).stderr
    assert {path: path.read_bytes() for path in gold.iterdir()} == before


def test_info_describes_a_model(folder):
    assert "Corpora: toy (60 documents)" in run("info", folder / "model").stdout
    assert "BC5CDR (500 documents, public domain)" in " ".join(run("info").stdout.split())
    assert "Phosphorylation" in json.loads(run("info", "--json").stdout)["event_types"]


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["extract", "no-such-file.txt"], 1, "no-such-file.txt"),
        (["extract", "{}/toy/devel", "-m", "{}/toy"], 1, "not a model"),
        (["extract", "{}/toy/devel", "--domain", "toy"], 1, "every domain"),
        (["train", "{}/toy/train", "-o", "{}/model"], 1, "already holds a model"),
        (["train", "{}/toy/train", "-o", "{}/toy", "--overwrite"], 1, "other than a model"),
        (["train-syntax", "{}/toy", "-o", "{}/new"], 1, "conllu"),
        (["train", "{}/toy/train"], 2, "--output"),
        (["extract", "{}/toy/devel", "--workers", "0"], 2, "--workers"),
        (["fly"], 2, "No such command"),
    ],
)
def test_a_mistake_gets_a_message_and_a_status(folder, arguments, status, message):
    assert message in run(*(argument.format(folder) for argument in arguments), status=status).stderr
