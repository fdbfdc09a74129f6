"""Whatever a file holds, reading gives sound documents or a clear error."""

import json
import tempfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import fastem
from fastem.entities.lexicon import store_lexicon
from fastem.events.dictionary import read_word_list
from fastem.syntax.phrase_trees import read_chunks
from fastem.syntax.treebank import read_treebank
from tests import toy
from tests.entities import samples
from tests.formats.pubmed_samples import article_set, citation, deletion
from tests.fuzz.alterations import altered_bytes, altered_tree
from tests.fuzz.effort import fuzzed

ANNOTATIONS = (
    "T1\tProtein 0 3\tFos\nT2\tProtein 10 13;14 16\tJun B2\nT3\tBinding 4 9\tbinds\n"
    "E1\tBinding:T3 Theme:T1 Theme2:T2\nA1\tNegation E1\nA2\tLevel E1 High\nR1\tPart Arg1:T1 Arg2:T2\n"
    "*\tEquiv T1 T2\nN1\tReference T1 Gene:1\tFos\n#1\tAnnotatorNotes T1\tA note\n"
)
SAMPLES = {
    "text": {"a.txt": "Fos binds Jun.\n\nIt does."},
    "brat": {"a.txt": "Fos binds Jun B2.", "a.ann": ANNOTATIONS},
    "genetag": {"TAGGED_GENE_CORPUS": "@@1 a/DT Fos/NEWGENE\n@@2 No/DT\n", "Correct.Data": "@@1|1 1|Fos\n"},
    "biocreative": {
        "a.in": "P1 a Fos\nP2 No\n",
        "GENE.eval": "P1|1 3|Fos\n",
        "ALTGENE.eval": "P1|0 3|a Fos\n",
    },
    "ppi": {
        "a.xml": '<corpus><document id="d" origId="1"><sentence text="Fos binds.">'
        '<entity id="e" charOffset="0-3" text="Fos" type="protein"/></sentence></document></corpus>'
    },
    "pubmed": {
        "a.xml": article_set(
            citation(1, "<i>Fos</i>", '<Abstract><AbstractText Label="AIMS">Jun.</AbstractText></Abstract>'),
            citation(
                2,
                extra="<Journal><JournalIssue><PubDate><Year>1998</Year></PubDate></JournalIssue></Journal>",
            ),
            deletion(3),
        )
    },
    "medline": {
        "a.nbib": "PMID- 7\nDP  - 1998 Dec\nTI  - Fos and\n      Jun.\nAB  - They bind.\n\nPMID- 8\n"
    },
    "jats": {
        "a.nxml": '<article><front><article-meta><article-id pub-id-type="pmid">7</article-id><title-group>'
        "<article-title>Fos</article-title></title-group><pub-date><year>1998</year></pub-date></article-meta>"
        "</front><body><sec><title>Results</title><p>It binds.</p></sec></body></article>"
    },
    "csv": {"a.csv": 'id,title,abstract\n1,Fos,"It binds, too."\n2,Jun,No.\n'},
    "tsv": {"a.tsv": "id\ttext\n1\tFos binds.\n"},
}
WRITTEN = {
    "jsonl": "a.jsonl",
    "standoff": "",
    "iob2": "a.iob2",
    "pubtator": "a.pubtator",
    "bioc-xml": "a.xml",
    "bioc-json": "a.json",
}


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    """A sound sample of each format."""
    found = {name: {file: text.encode() for file, text in own.items()} for name, own in SAMPLES.items()}
    for name, file in WRITTEN.items():
        folder = tmp_path_factory.mktemp(name)
        fastem.write(toy.corpus("d", 1), folder / file, name)
        found[name] = {path.name: path.read_bytes() for path in sorted(folder.iterdir())}
    return found


def outcome(files, reader):
    """What a reader gives for a folder of these files, or nothing if it refuses them."""
    with tempfile.TemporaryDirectory() as folder:
        for name, content in files.items():
            Path(folder, name).write_bytes(content)
        try:
            return list(reader(Path(folder)))
        except fastem.FastemError as error:
            assert str(error)
            return []


def check(documents):
    for document in documents:
        for span in [*document.entities, *(event.trigger for event in document.events)]:
            assert 0 <= span.start <= span.end <= len(document.text)
            pieces = span.fragments or [(span.start, span.end)]
            assert " ".join(document.text[start:end] for start, end in pieces).split() == span.text.split()


@pytest.mark.parametrize("name", [*SAMPLES, *WRITTEN])
def test_the_samples_are_sound(files, name):
    assert outcome(files[name], fastem.read)


@pytest.mark.parametrize("name", [*SAMPLES, *WRITTEN])
@fuzzed(25)
@given(data=st.data(), named=st.booleans(), answers=st.booleans())
def test_an_altered_file(files, name, data, named, answers):
    file = data.draw(st.sampled_from(list(files[name])))
    altered = files[name] | {file: data.draw(altered_bytes(files[name][file]))}
    check(outcome(altered, lambda folder: fastem.read(folder, name if named else None, answers=answers)))


@pytest.mark.parametrize("name", ["jsonl", "bioc-json"])
@fuzzed(60)
@given(data=st.data())
def test_altered_json_values(files, name, data):
    ((file, content),) = files[name].items()
    check(outcome({file: json.dumps(data.draw(altered_tree(json.loads(content)))).encode()}, fastem.read))


@pytest.mark.parametrize(
    ("file", "content", "reader"),
    [
        ("a.conllu", samples.CONLLU, read_treebank),
        ("a.trees", samples.TREE, read_chunks),
        ("names.csv", 'name,type,id\nFos,Protein,G:1\n"c-Jun",Protein,\n', store_lexicon),
        ("words.tsv", "# triggers\nbinds\tBinding\nlacks\n", read_word_list),
    ],
    ids=["treebank", "trees", "lexicon", "words"],
)
@fuzzed(25)
@given(data=st.data())
def test_an_altered_resource(file, content, reader, data):
    assert outcome({file: content.encode()}, lambda folder: reader(folder / file))
    outcome({file: data.draw(altered_bytes(content.encode()))}, lambda folder: reader(folder / file))
