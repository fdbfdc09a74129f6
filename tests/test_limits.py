"""Past a limit comes a refusal or a recorded cut, and below it the work stays in proportion."""

import gzip
import io
import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fastem
from fastem.arrays import ints
from fastem.events.pieces import Pieces
from fastem.formats import bioc, markup, pubmed, source
from fastem.inputs import MAX_DOCUMENT
from fastem.syntax import batch as batches
from fastem.syntax.batch import MAX_PIECES, MAX_SENTENCE, Batch
from fastem.web.reading import from_files
from tests import toy
from tests.formats.pubmed_samples import citation

RUN_ON = "TRAF2bindsCD40" * 400
DENSE = {
    "one token of slashes": "CD4+/CD8+/IL-2(+)/[p53]/binding/" * 200,
    "words and slashes": "IL-2/IL-4 + (STAT1/[p53] +/-) induces / " * 120,
    "brackets": "(" * 2000 + "IL-2 binds CD40" + ")" * 2000,
    "a list": "IL-4 induces expression of " + "STAT1, JAK2, p53, " * 700,
    "one line": fastem.Document("", "TRAF2 binds CD40 and " * 150, metadata={"layout": "sentences"}),
    "words run together": fastem.Document(
        "",
        RUN_ON,
        [fastem.Entity(f"T{s}", t, s, e, RUN_ON[s:e]) for s, e, t in toy.given(RUN_ON, "TRAF2", "CD40")],
    ),
}


@pytest.mark.parametrize("name", DENSE)
def test_dense_text_is_searched_in_bounded_sentences(bundled, monkeypatch, name):
    seen, graph = [], Pieces.graph
    monkeypatch.setattr(Pieces, "graph", lambda self, *rest: seen.append(self) or graph(self, *rest))
    document = bundled(DENSE[name])
    assert any("a sentence was cut" in warning for warning in document.warnings)
    assert np.diff(seen[0].sentences).max() <= MAX_PIECES
    assert np.diff(seen[0].batch.sentences).max() <= MAX_SENTENCE
    assert all(document.text[e.start : e.end] == e.text for e in document.entities)


def test_thousands_of_mentions_in_ordinary_sentences_lose_nothing(bundled):
    document = bundled("TRAF2 binds to CD40. " * 1500)
    assert (len(document.entities), len(document.events), document.warnings) == (3000, 1500, [])


@given(st.text("ab1-/ .\n(", max_size=80), st.lists(st.integers(0, 79), max_size=5).map(sorted))
def test_cutting_by_pieces_leaves_tokens_and_sentences_in_order(text, starts):
    batch = Batch.from_texts([text, "a-b"])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(batches, "MAX_PIECES", 3)
        batch.keep_together(ints(starts), ints(starts) + 2)
    assert (batch.starts < batch.ends).all()
    assert (batch.ends[:-1] <= batch.starts[1:]).all()
    assert (np.diff(batch.sentences) > 0).all()
    assert (batch.sentences[0], batch.sentences[-1]) == (0, len(batch.words))


def test_a_document_past_the_limit_is_refused(bundled):
    with pytest.raises(fastem.FastemError, match="the limit is 10,000,000"):
        bundled("a" * (MAX_DOCUMENT + 1))


@pytest.fixture
def small(monkeypatch):
    monkeypatch.setattr(source, "MAX_RECORD", 100_000)


@pytest.mark.parametrize(
    ("name", "opening", "filler"),
    [
        ("a.txt", "", "word "),
        ("a.jsonl", '{"text": "', "word "),
        ("a.csv", "text\n", "word "),
        ("a.iob2", "", "word\tO\n"),
        ("a.pubtator", "1|t|Title\n", "1|a|word\n"),
        ("a.nbib", "PMID- 1\n", "AB  - word\n"),
        ("a.in", "1 ", "word "),
        ("a.xml", "<PubmedArticleSet><PubmedArticle>", "word "),
        ("a.xml", "<article><body>", "<p>word</p>"),
        ("a.xml", "<collection><document>", "<passage/>"),
        ("a.xml", "<corpus><document>", "<sentence/>"),
        ("a.json", '{"documents": [{"passages": [', "{},"),
    ],
)
def test_gzip_cannot_expand_a_record_past_the_limit(small, tmp_path, name, opening, filler):
    path = tmp_path / f"{name}.gz"
    path.write_bytes(gzip.compress((opening + filler * 100_000).encode(), 1))
    with pytest.raises(fastem.FormatError, match="a record is longer than 100,000 characters"):
        list(fastem.read(path))


@pytest.mark.parametrize(("name", "layers"), [("a.txt", 1), ("a.txt.gz", 2)])
def test_an_upload_cannot_pass_its_limit_by_hiding_its_gzip(name, layers):
    content = b"word " * 10_000
    for _ in range(layers):
        content = gzip.compress(content)
    with pytest.raises(fastem.FastemError, match="gzip"):
        from_files([(name, io.BytesIO(content))], max_bytes=1000)


def test_the_limit_is_on_each_record_and_not_on_the_file(small, tmp_path):
    (tmp_path / "a.jsonl").write_text((json.dumps({"text": "a" * 99_000}) + "\n") * 10)
    assert len(list(fastem.read(tmp_path))) == 10


def test_an_annotation_file_past_the_limit_is_refused(small, tmp_path):
    (tmp_path / "a.txt").write_text("a")
    (tmp_path / "a.ann").write_text("\n" * 100_001)
    with pytest.raises(fastem.FormatError, match=r"a\.ann: it is larger than 100,000 bytes"):
        list(fastem.read(tmp_path))


@pytest.mark.parametrize("root", ["article", "PubmedArticle"])
def test_a_record_of_too_many_tags_is_refused(monkeypatch, tmp_path, root):
    for module in (markup, pubmed):
        monkeypatch.setattr(module, "MAX_TAGS", 1000)
    (tmp_path / "a.xml").write_text(f"<{root}>{'<b/>' * 40_000}</{root}>")
    with pytest.raises(fastem.FormatError, match="more than 1,000 XML tags"):
        list(fastem.read(tmp_path))


def test_gaps_between_passages_cannot_expand_a_record(monkeypatch, tmp_path):
    monkeypatch.setattr(bioc, "MAX_RECORD", 5000)
    passages = [{"offset": 1000 * n, "text": "a"} for n in range(9)]
    (tmp_path / "a.json").write_text(json.dumps({"documents": [{"passages": passages}]}))
    with pytest.raises(fastem.FormatError, match="longer than 5,000"):
        list(fastem.read(tmp_path))


LAUGHS = '<!ENTITY e0 "ha">' + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))


@pytest.mark.parametrize(
    "content",
    [
        f"<!DOCTYPE article [{LAUGHS}]><article><body><p>&e9;</p></body></article>",
        f'<!DOCTYPE corpus [{LAUGHS}]><corpus><document><sentence text="&e9;"/></document></corpus>',
        f"<!DOCTYPE PubmedArticle [{LAUGHS}]><PubmedArticle><PMID>1</PMID>&e9;</PubmedArticle>",
        f"<article><body>{'<sec>' * 5000}{'</sec>' * 5000}</body></article>",
    ],
    ids=["text", "attribute", "pubmed", "depth"],
)
def test_xml_that_expands_or_nests_without_end_is_refused(tmp_path, content):
    (tmp_path / "a.xml").write_text(content)
    with pytest.raises(fastem.FormatError, match=r"well-formed|malformed"):
        list(fastem.read(tmp_path))


@given(st.integers(40, 400))
def test_pubmed_records_do_not_depend_on_blocks(tmp_path_factory, size):
    path = tmp_path_factory.getbasetemp() / "blocks.xml"
    records = [citation(1, "a PubmedArticle> b"), "<PubmedArticle><PMID>9", citation(3)]
    path.write_text(
        f"<PubmedArticleSet>{records[0]}<!--{citation(2)}-->{''.join(records[1:])}</PubmedArticleSet>"
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(source, "_BLOCK", size)
        found = list(pubmed.cut(source.Source("", str(path), "", "utf-8", True)))
    assert found == [pubmed._slim(record.strip()) for record in records]
