import gzip
import io
import json
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from fastem import FormatError, read, write
from fastem.formats import source
from tests.formats.pubmed_samples import article_set, citation, deletion

FULL = """<PubmedArticle><MedlineCitation><PMID Version="1">7</PMID><Article>
<Journal><JournalIssue><PubDate><MedlineDate>1998 Dec-1999 Jan</MedlineDate></PubDate>
</JournalIssue></Journal>
<ArticleTitle><i>Fos</i> and Ca<sup>2+</sup>.</ArticleTitle>
<Abstract><AbstractText Label="AIMS">Is <mml:math><mml:mi>β</mml:mi></mml:math> low?</AbstractText>
<AbstractText Label="METHODS"/><AbstractText Label="">H<sub>2</sub>O &lt; 3.</AbstractText></Abstract>
<AuthorList><Author><LastName>Roe</LastName></Author></AuthorList>
<PublicationTypeList><PublicationType>Retracted Publication</PublicationType></PublicationTypeList>
</Article></MedlineCitation><PubmedData><ArticleIdList><ArticleId IdType="doi">10.1/x</ArticleId>
<ArticleId IdType="pmc">PMC9</ArticleId></ArticleIdList><ReferenceList><Reference><ArticleIdList>
<ArticleId IdType="doi">10.1/cited</ArticleId></ArticleIdList></Reference></ReferenceList></PubmedData>
</PubmedArticle>"""
BOOK = """<PubmedBookArticle><BookDocument><PMID>8</PMID><Book><BookTitle>Book</BookTitle><AuthorList/></Book>
<ArticleTitle>Chapter</ArticleTitle><AuthorList><Author/></AuthorList>
<Abstract><AbstractText>Text.</AbstractText></Abstract></BookDocument></PubmedBookArticle>"""
MEDLINE = """
PMID- 7
DP  - 1998 Dec
TI  - Fos and
      Jun.
LID - 10.1/x [doi]
AB  - They bind.
PT  - Retracted Publication
PMC - PMC9

PMID- 8
TI  - Alone.
"""
JATS = """<!DOCTYPE article SYSTEM "absent.dtd"><article><front><article-meta>
<article-id pub-id-type="pmid">7</article-id><article-id pub-id-type="pmc">9</article-id>
<title-group><article-title>TNF-&alpha; <italic>in vivo</italic></article-title></title-group>
<pub-date><year>1998</year></pub-date><abstract/><abstract><p/><p>Short.</p></abstract></article-meta></front>
<body><sec><title>Results</title><p>Fos<fig><label>1</label><caption><p>A blot.</p></caption></fig>
binds<!--x-->.
<table-wrap><table><tr><td>cell</td></tr></table></table-wrap>Jun too.</p><sec><title/></sec></sec></body>
<back><ref-list><ref>Cited</ref></ref-list></back></article>"""
FACTS = {"pmid": "7", "pmcid": "PMC9", "doi": "10.1/x", "year": 1998, "retracted": True}


def sections(document):
    return [(s["name"], document.text[s["start"] : s["end"]]) for s in document.metadata.pop("sections")]


def test_pubmed_keeps_inline_text_and_facts(save):
    content = article_set(FULL, BOOK, f"<!-- {citation(5)} -->", citation(9), deletion(3))
    full, book, bare = read(save({"a.xml.gz": gzip.compress(content.encode())}))
    assert sections(full) == [("title", "Fos and Ca2+."), ("aims", "Is β low?"), ("abstract", "H2O < 3.")]
    assert full.metadata == FACTS
    assert (book.text, bare.text, bare.metadata["retracted"]) == ("Chapter\n\nText.", "A title.", False)


def test_a_pmid_that_comes_twice(save):
    folder = save({"a.xml": article_set(citation(1), citation(1), citation(1, version=2))})
    assert [(d.id, d.metadata["pmid"]) for d in read(folder)] == [("1", "1"), ("1#2", "1"), ("1.2", "1")]


@pytest.mark.parametrize("content", [article_set(citation(7)), MEDLINE, JATS])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_standard_input(monkeypatch, content, pack):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(pack(content.encode()))))
    assert next(read("-")).metadata["pmid"] == "7"


def test_external_entities_are_not_loaded(save):
    folder = save({"private": "private words"})
    doctype = f'<!DOCTYPE a [<!ENTITY e SYSTEM "{(folder / "private").as_uri()}">]>'
    save({"a.nxml": f"{doctype}<article><body><p>A &e;</p></body></article>"})
    save({"b.xml": f"{doctype}<PubmedArticleSet>{citation(1, '&e;')}</PubmedArticleSet>"})
    assert next(read(folder / "a.nxml")).text == "A &e;"
    with pytest.raises(FormatError, match="PMID 1 is malformed"):
        list(read(folder / "b.xml"))


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_medline(save, ending):
    first, second = read(save({"pubmed-set.txt": MEDLINE.replace("\n", ending)}))
    assert sections(first) == [("title", "Fos and Jun."), ("abstract", "They bind.")]
    assert (first.metadata, second.id, second.text) == (FACTS, "8", "Alone.")


def test_jats_keeps_only_prose(save):
    (document,) = read(save({"a.xml": JATS}))
    assert sections(document) == [
        ("title", "TNF-α in vivo"),
        ("abstract", "Short."),
        ("results", "Results\n\nFos binds. Jun too."),
        ("figure", "A blot."),
    ]
    assert (document.id, document.metadata["year"]) == ("PMC9", 1998)


@pytest.mark.parametrize(("offset", "length"), [(12, 5), (13, 6)], ids=["characters", "bytes"])
@pytest.mark.parametrize("key", ["documents", "PubTator3"])
def test_bioc_offsets_and_ids(save, key, offset, length):
    mention = {"infons": {"type": "Gene", "identifier": "7124"}, "text": "TNF-α"}
    mention["locations"] = [{"offset": offset, "length": length}]
    passages = [
        {"offset": 0, "text": "Title"},
        {"offset": 6, "text": "β and TNF-α.", "annotations": [mention]},
    ]
    passages.append({"infons": {"type": "ref"}, "offset": 30, "text": "Cited"})
    (document,) = read(save({"a.json": json.dumps({key: [{"id": "1", "passages": passages}]})}))
    assert document.text == "Title\nβ and TNF-α."
    assert [(e.type, e.start, e.text) for e in document.entities] == [("Gene", 12, "TNF-α")]
    assert [link.reference for link in document.normalisations] == ["7124"]


@pytest.mark.parametrize(
    "content",
    [
        'Key,Body\n007,"Fos, Jun;\nbind"\n',
        '\ufeffsep=;\r\nKey;Body\r\n007;"Fos, Jun;\nbind"\r\n;\r\n',
        'My export\n\n key \tBODY\t\n007\t"Fos, Jun;\nbind"\t\n',
    ],
)
def test_spreadsheets(save, content):
    documents = read(save({"a.csv": content}), text_column="Body", id_column="Key")
    assert [(d.id, d.text) for d in documents] == [("007", "Fos, Jun;\nbind")]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.xml", article_set(citation(1))[:-20], "cut short"),
        ("a.xml", article_set(citation(1, "a < b")), "PMID 1 is malformed"),
        ("a.xml", article_set(citation("")), "no PMID"),
        ("a.xml.gz", gzip.compress(article_set().encode())[:-12], "cannot be read"),
        ("a.csv", "a,b\n1,2\n", "--text-column"),
        ("a.csv", "id,text\n1,Fos, Jun\n", "a.csv:2: the row has more cells"),
        ("a.csv", 'id,text\n1,"Fos\n2,Jun\n', "a.csv:2: a cell is badly quoted"),
        ("a.json", '{"documents": [{"infons": {}}]}', "not BioC"),
        ("a.json", '{"documents": [{"passages": [', "not well-formed JSON"),
        ("a.json", '{"documents": [{"passages": [{"annotations": [{}]}]}]}', "annotations but no text"),
        ("a.nbib", "PMID- 1\nwords\n", "a.nbib:2: expected a MEDLINE field"),
    ],
)
def test_bad_input(save, name, content, message):
    with pytest.raises(FormatError, match=message):
        list(read(save({name: content})))


@given(st.text("a\r\n\x0c"), st.integers(1, 4))
def test_lines_do_not_depend_on_blocks(tmp_path_factory, text, size):
    path = tmp_path_factory.getbasetemp() / "lines"
    path.write_bytes(text.encode())
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(source, "_BLOCK", size)
        lines = list(source.Source("", str(path), "", "utf-8", True).lines())
    assert lines == list(io.StringIO(text, newline=""))


def test_real_pubmed_files_lose_no_text(data):
    paths = sorted((data / "formats" / "pubmed").glob("*/*xml*"))
    assert paths
    for path in paths:
        tree = etree.fromstring((gzip.decompress if path.suffix == ".gz" else bytes)(path.read_bytes()))
        records = tree.xpath("//PubmedArticle|//PubmedBookArticle")
        for record, document in zip(records, read(path), strict=True):
            for part in record.xpath(".//ArticleTitle|.//Abstract/AbstractText"):
                assert " ".join("".join(part.itertext()).split()) in document.text


def test_real_bioc_is_the_same_in_xml_and_json(data):
    xml, as_json = (list(read(data / "formats" / "bioc" / name)) for name in ("bioc_xml", "bioc_json"))
    assert [(d.id, d.text, d.entities) for d in xml] == [(d.id, d.text, d.entities) for d in as_json]
    assert sum(len(d.entities) for d in xml) > 100


def test_real_articles_survive_bioc(data, tmp_path):
    documents = list(read(data / "formats" / "jats"))
    write(documents, tmp_path / "a.xml")
    for before, after in zip(documents, read(tmp_path / "a.xml"), strict=True):
        assert (after.text, after.metadata["doi"]) == (before.text, before.metadata["doi"])
        assert [name for name, _ in sections(after)] == [name for name, _ in sections(before)]


def test_real_jats(data):
    documents = list(read(data / "formats" / "jats"))
    assert len(documents) == 6
    assert all(d.id.startswith("PMC") and len(d.text) > 10_000 for d in documents)
