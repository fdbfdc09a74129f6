from collections import Counter

import pytest

import fastem
from fastem.corpora import CONFIGS, Config, Corpus, Exclusion, load_config, load_corpora
from fastem.document import Document
from fastem.errors import FastemError
from fastem.formats import write

DOCUMENTS = [Document("PMID-1", "One."), Document("PMC-2-00", "Two."), Document("PMID-3", "Three.")]


def test_names_come_from_folders_and_splits_join(tmp_path):
    paths = [tmp_path / name for name in ("A/train", "B/dev.jsonl", "C.jsonl", "other/A", "A/devel")]
    for path in paths:
        path.parent.mkdir(exist_ok=True)
        write(DOCUMENTS, path, "jsonl" if path.suffix else "standoff")
    corpora = load_corpora([*paths, iter(DOCUMENTS), Corpus("mine", DOCUMENTS)], Config(), Exclusion([]))
    sizes = {corpus.name: len(corpus.documents) for corpus in corpora}
    assert sizes == {"A": 6, "B": 3, "C": 3, "A-2": 3, "corpus6": 3, "mine": 3}
    assert all(c.domains == [c.name] * len(c.documents) and c.scope is None for c in corpora)
    with pytest.raises(FastemError, match="listed twice"):
        load_corpora([paths[0], paths[0]])


def test_a_section_describes_its_corpus():
    source = Corpus("GE11", DOCUMENTS)
    [corpus] = load_corpora([source], load_config("paper"), Exclusion([[Document("1", "")]]))
    assert ([d.id for d in corpus.documents], corpus.excluded) == (["PMC-2-00", "PMID-3"], 1)
    assert corpus.domains == ["GE11-full-texts", "GE11-abstracts"]
    assert len(corpus.scope) == 9
    assert "non-profit" in corpus.licence
    assert source == Corpus("GE11", DOCUMENTS)
    assert load_corpora([corpus]) == [corpus]


def test_a_corpus_with_nothing_left_is_refused():
    with pytest.raises(FastemError, match="all its 3 documents are excluded"):
        load_corpora([DOCUMENTS], Config(), Exclusion([DOCUMENTS]))


def train_splits(data, name):
    config = load_config(name)
    exclusion = Exclusion(sorted(data.glob("events/*/devel")))
    names = [corpus for corpus, section in config.sections.items() if section.scope]
    return load_corpora([data / "events" / corpus / "train" for corpus in names], config, exclusion)


@pytest.mark.parametrize("name", CONFIGS)
def test_the_shipped_scopes_fit_the_train_splits(data, name):
    corpora = train_splits(data, name)
    events = [(corpus, event.type) for corpus in corpora for d in corpus.documents for event in d.events]
    strays = [(c.name, label) for c, label in events if label not in c.scope | c.partial_scope]
    assert strays == [("DNAm", "Positive_regulation")]
    # GE11 has one stock caption in both of its splits.
    shared = {"EPI11": 12, "DNAm": 12, "GE11": 1}
    assert [c.excluded for c in corpora] == [shared.get(c.name, 0) for c in corpora]
    assert all(corpus.licence and corpus.credit for corpus in corpora)


def test_the_bundled_vocabulary_is_wide(data):
    counts = Counter(
        e.type for corpus in train_splits(data, "bundled") for d in corpus.documents for e in d.events
    )
    assert len(counts) >= 65
    assert sum(count >= 10 for count in counts.values()) >= 55


def test_harmonised_gold_can_be_written_and_still_matches_the_original(data, tmp_path):
    gold = data / "events/PC13/train"
    [corpus] = load_corpora([gold], load_config("bundled"))
    write(corpus.documents, tmp_path, "standoff")
    assert fastem.evaluate(gold, tmp_path, strict=True, config="bundled").total.f1 == 100
    assert fastem.evaluate(gold, tmp_path).total.f1 < 85


def test_statistics_give_the_papers_figures(data):
    statistics = fastem.stats([data / "events" / name for name in ("ID11", "EPI11", "DNAm")], config="paper")
    assert statistics.corpora["EPI11"].entities.total() == 10_094
    assert statistics.corpora["EPI11"].events.total() == 2_453
    assert [statistics.transferable(name, "DNAm") for name in ("ID11", "EPI11")] == [524, 1_668]
