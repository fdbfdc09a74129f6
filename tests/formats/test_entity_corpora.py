import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import fastem
from fastem import Document, Entity

IOB2 = "###MEDLINE:1\n\nIL-2\tB-DNA\ngene\tI-DNA\nFos\tB-protein\n.\tO\n\nIt\tO\n\n"
IOB2 += "###MEDLINE:2\n\nJun\tB-protein\n\n"
PUBTATOR = "7|t|Fos rises.\n7|a|So does c-Jun.\n7\t0\t3\tFos\tGene\t2353\n7\t19\t24\tc-Jun\tGene\n\n"
PPI = """<?xml version="1.0"?>
<corpus><document id="d0" origId="11">
<sentence text="Fos &amp; Jun."><entity id="e0" charOffset="0-3" text="Fos" type="protein"/></sentence>
<sentence text="IL-2 receptor"><entity id="e1" charOffset="0-3" text="IL-2" type="protein"/>
<entity id="e2" charOffset="0-13" text="IL-2 receptor" type="protein"/></sentence>
</document></corpus>
"""
SAMPLES = {
    "iob2": ({"a.iob2": IOB2}, "IL-2 gene Fos .\nIt", [["IL-2 gene", "Fos"], ["Jun"]]),
    "pubtator": ({"a.pubtator": PUBTATOR}, "Fos rises.\nSo does c-Jun.", [["Fos", "c-Jun"]]),
    "ppi": ({"a.xml": PPI}, "Fos & Jun.\nIL-2 receptor", [["Fos", "IL-2", "IL-2 receptor"]]),
    "genetag": (
        {
            "TAGGED_GENE_CORPUS": "@@1 human/NEWGENE Fos/NEWGENE Jun/NEWGENE1 and/or/CC //SYM\n@@2 No/DT\n",
            "Correct.Data": "@@1|1 1|Fos\n",
        },
        "human Fos Jun and/or /",
        [["human Fos", "Jun"], []],
    ),
    "biocreative": (
        {
            "train.in": "P1 human Fos and  Jun\nP2 No\n",
            "GENE.eval": "P1|11 13|Jun\nP1|0 7|human Fos\n",
            "ALTGENE.eval": "P1|5 7|Fos\n",
        },
        "human Fos and  Jun",
        [["human Fos", "Jun"], []],
    ),
}
HABITS = {
    "bom": lambda text: "\ufeff" + text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "blank lines at the end": lambda text: text + "\n \n",
    "no last newline": str.rstrip,
    "trailing blanks": lambda text: text.replace("\n", " \t\n"),
}


def names(documents):
    return [[entity.text for entity in document.entities] for document in documents]


@pytest.mark.parametrize("name", SAMPLES)
def test_a_corpus_is_read(save, name):
    files, text, expected = SAMPLES[name]
    documents = list(fastem.read(save(files)))
    assert documents[0].text == text and names(documents) == expected
    assert all(d.text[e.start : e.end] == e.text and d.entities_given for d in documents for e in d.entities)
    assert documents[0].metadata.get("alternatives") == ([[6, 9]] if len(files) > 1 else None)
    assert documents == list(fastem.read(save(files) / next(iter(files)), name))


@pytest.mark.parametrize("habit", HABITS)
@pytest.mark.parametrize("name", SAMPLES)
def test_a_file_as_users_save_it_reads_like_a_clean_one(save, name, habit):
    files = SAMPLES[name][0]
    changed = save({file: HABITS[habit](text) for file, text in files.items()}, "changed")
    assert list(fastem.read(changed)) == list(fastem.read(save(files)))


@pytest.mark.parametrize("name", ["iob2", "pubtator"])
def test_a_file_is_written_back_as_it_was(save, tmp_path, name):
    ((file, text),) = SAMPLES[name][0].items()
    fastem.write(fastem.read(save({file: text})), tmp_path / file)
    assert (tmp_path / file).read_text() == text


@pytest.mark.parametrize("name", ["iob2", "pubtator", "genetag"])
def test_content_shows_the_format_of_a_txt(save, name):
    files, _, expected = SAMPLES[name]
    assert names(fastem.read(save({"a.txt": next(iter(files.values()))}))) == expected


def test_conll_columns_and_other_tag_schemes_are_read(save):
    text = "-DOCSTART- -X- O\n\nIL-2 NN I-A\ngene NN E-A\nFos NN S-A\nJun NN I-A\nT NN I-B\n"
    assert names(fastem.read(save({"a.conll": text}))) == [["IL-2 gene", "Fos", "Jun", "T"]]


def test_pubtator_offsets_may_count_a_blank_after_the_title(save):
    (document,) = fastem.read(save({"a.pubtator": "7|t|Title \n7|a|Fos\n7\t7\t10\tFos\tGene\n"}))
    assert document.text == "Title \nFos" and document.entities[0].start == 7


def test_a_repeated_document_id_is_numbered(save):
    documents = fastem.read(save({"a.iob2": IOB2 * 2}))
    assert [document.id for document in documents][1::2] == ["MEDLINE:2", "MEDLINE:2#2"]


@pytest.mark.parametrize("name", ["iob2", "pubtator"])
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    pieces=st.lists(
        st.tuples(
            st.text("aB1-(α#", min_size=1, max_size=4),
            st.sampled_from(["", "A", "B"]),
            st.sampled_from(" \n"),
        ),
        min_size=1,
    )
)
def test_entities_survive_writing(tmp_path, name, pieces):
    document = Document("d", "")
    for word, label, gap in pieces:
        start = len(document.text)
        document.text += word + gap
        if label:
            document.entities.append(Entity(f"T{start}", label, start, start + len(word), word))
    fastem.write([document], tmp_path / f"a.{name}", overwrite=True)
    (again,) = fastem.read(tmp_path / f"a.{name}")
    assert "".join(again.text.split()) == "".join(document.text.split())
    assert [(e.type, e.text.replace(" ", "")) for e in again.entities] == [
        (e.type, e.text) for e in document.entities
    ]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.iob2": "Fos\tO\nJun\n"}, "a.iob2:2: expected a token"),
        ({"a.iob2": "Fos\tprotein\n"}, "a.iob2:1: expected a token"),
        ({"a.iob2": "T cell\tO\n"}, "a.iob2:1: .*white space"),
        ({"a.pubtator": "7|t|Fos\n7\t0\t3\tJun\tGene\n"}, "a.pubtator:2: the text at 0-3 is 'Fos'"),
        ({"a.pubtator": "7|t|Fos\n7\t0\t9\tFos\tGene\n"}, "a.pubtator:2: .*outside"),
        ({"a.pubtator": "7|t|Fos\n8\t0\t3\tFos\tGene\n"}, "a.pubtator:2: expected ID"),
        ({"a.pubtator": "7|t|Fos\n7\t0\t3\n"}, "a.pubtator:2: expected an id"),
        ({"TAGGED_GENE_CORPUS": "@@1 a/DT\n@@2 Fos\n"}, "CORPUS:2: expected word/TAG"),
        ({"TAGGED_GENE_CORPUS": "@@1 a/DT\n", "Correct.Data": "@@1|0 1|a b\n"}, "Data:1: .*has 1 tokens"),
        ({"a.in": "P1 Fos\nP2\n"}, "a.in:2: expected an id"),
        ({"a.in": "P1 Fos\n", "GENE.eval": "P1 0 2\n"}, "GENE.eval:1: expected ID"),
        ({"a.in": "P1 Fos\n", "GENE.eval": "\nP1|0 3|Fos\n"}, "GENE.eval:2: 0 to 3 is no span"),
        ({"a.xml": "<html/>"}, "a.xml:1: expected one of <corpus>"),
        ({"a.xml": PPI.replace("</document>", "")}, "a.xml:6: not well-formed"),
        ({"a.xml": PPI.replace("0-13", "1-13")}, "a.xml:5: e2: the text at"),
        ({"a.xml": PPI.replace("0-13", "x")}, "a.xml:5: e2: expected a charOffset"),
    ],
)
def test_bad_input_is_named_by_file_line_and_cause(save, files, message):
    with pytest.raises(fastem.FormatError, match=message):
        list(fastem.read(save(files)))


def test_iob2_refuses_nested_entities(save, tmp_path):
    with pytest.raises(fastem.FastemError, match="overlaps"):
        fastem.write(fastem.read(save({"a.xml": PPI})), tmp_path / "a.iob2")
    assert not (tmp_path / "a.iob2").exists()


@pytest.mark.parametrize(
    ("name", "documents", "mentions"),
    [
        ("JNLPBA/test.iob2", 404, 8662),
        ("GENETAG/test", 2500, 2986),
        ("BC2GM/test", 5000, 6331),
        ("AIMed", 224, 4202),
        ("BC5CDR/test.pubtator", 500, 9809),
    ],
)
def test_the_public_corpora_have_their_published_sizes(data, name, documents, mentions):
    found = names(fastem.read(data / "ner" / name))
    assert (len(found), sum(map(len, found))) == (documents, mentions)
