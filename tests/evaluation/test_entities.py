import pytest
from hypothesis import given
from hypothesis import strategies as st

import fastem
from fastem import Document, Entity
from fastem.evaluation import Counts

TEXT = "the human Fos gene and Jun"
LONG, FOS, HUMAN_FOS, JUN = (4, 18), (10, 13), (4, 13), (23, 26)


def document(*spans, label="Gene", **metadata):
    entities = [Entity(f"T{i}", label, a, b, TEXT[a:b]) for i, (a, b) in enumerate(spans)]
    return Document("d", TEXT, entities, metadata=metadata)


GOLD = document(LONG, JUN, alternatives=[list(FOS), list(HUMAN_FOS)])


@pytest.mark.parametrize(
    ("found", "strict", "matched", "predicted"),
    [
        ([LONG, JUN], False, 2, 2),
        ([FOS], False, 1, 1),
        ([FOS], True, 0, 1),
        ([FOS, HUMAN_FOS, LONG], False, 1, 1),
        ([(10, 18), JUN], False, 1, 2),
        ([JUN, JUN], False, 1, 1),
        ([], False, 0, 0),
    ],
)
def test_an_alternative_finds_its_entity_once_and_is_never_wrong(found, strict, matched, predicted):
    report = fastem.evaluate([GOLD], [document(*found)], "entities", strict)
    assert report.total == Counts(2, matched, predicted, matched)


def test_the_type_must_agree():
    report = fastem.evaluate([document(JUN)], [document(JUN, label="Cell")], "entities")
    assert report.types == {"Cell": Counts(0, 0, 1, 0), "Gene": Counts(1, 0, 0, 0)}


def test_an_alternative_with_the_wrong_type_is_wrong():
    report = fastem.evaluate([GOLD], [document(FOS, label="Cell")], "entities")
    assert report.total == Counts(2, 0, 1, 0)


spans = st.sets(st.tuples(st.integers(0, 4), st.integers(5, 8)))


@given(spans, spans)
def test_without_alternatives_the_counts_are_those_of_sets(gold, found):
    both = len(gold & found)
    total = fastem.evaluate([document(*gold)], [document(*found)], "entities").total
    assert total == Counts(len(gold), both, len(found), both)


def test_predictions_never_borrow_the_gold_entities(tmp_path):
    fastem.write([GOLD], tmp_path / "gold")
    (tmp_path / "out").mkdir()
    (tmp_path / "out/d.a2").write_text("")
    assert fastem.evaluate(tmp_path / "gold", tmp_path / "out", "entities").total == Counts(2, 0, 0, 0)
