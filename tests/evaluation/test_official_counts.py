import csv
import gzip
import json
from collections import defaultdict

import pytest

from fastem.evaluation import Counts, evaluate
from fastem.formats import read, read_predictions, write

CASES = ["GE11-perturbed", "GE11-system", "EPI11-perturbed", "ID11-perturbed"]


@pytest.fixture(scope="module")
def expected(data):
    """The official counts, by case, then by criteria and strictness, then by type."""
    table = defaultdict(lambda: defaultdict(dict))
    with (data / "scoring" / "expected.tsv").open(newline="") as file:
        for case, criteria, matching, name, *counts in list(csv.reader(file, delimiter="\t"))[1:]:
            table[case][criteria, matching == "strict"][name] = Counts(*map(int, counts))
    assert list(table) == CASES
    return table


@pytest.mark.parametrize("case", CASES)
def test_every_count_is_equal(data, expected, tmp_path, case):
    gold = list(read(data / "events" / case.partition("-")[0] / "devel"))
    for name, answers in json.loads(
        gzip.decompress((data / "scoring" / f"{case}.json.gz").read_bytes())
    ).items():
        (tmp_path / f"{name}.a2").write_text(answers, encoding="utf-8")
    predicted = list(read_predictions(tmp_path, gold))
    write(predicted, tmp_path / "predicted.jsonl")
    for documents in (predicted, list(read(tmp_path / "predicted.jsonl"))):
        for (criteria, strict), rows in expected[case].items():
            report = evaluate(gold, documents, criteria, strict)
            assert {**report.types, "TOTAL": report.total} == {
                n: row for n, row in rows.items() if row != Counts()
            }
            assert report.notes == []


@pytest.mark.parametrize(
    ("corpus", "criteria", "gold", "predicted"),
    [
        ("EPI11", "full", 680, 678),
        ("EPI11", "core", 582, 582),
        ("ID11", "full", 736, 734),
        ("GE11", "ge-task1", 3243, 3243),
    ],
)
def test_gold_against_itself(data, corpus, criteria, gold, predicted):
    documents = list(read(data / "events" / corpus / "devel"))
    assert evaluate(documents, documents, criteria).total == Counts(gold, gold, predicted, predicted)
