import pytest

from fastem.document import Attribute, Document, Entity, Normalisation, Note, Relation
from fastem.errors import FormatError
from fastem.formats import read, read_predictions, write

TEXT = "Title\nIL-4 (BSF1) may block\nbinding of STAT1 and -3 at Y701.\n"
A1 = """\
T1\tProtein 6 10\tIL-4
T2\tProtein 12 16\tBSF1
T3\tProtein 39 44\tSTAT1
T4\tProtein 39 43;50 51\tSTAT 3
N1\tReference T1 UniProt:P05112\tInterleukin 4
"""
A2 = """\
*\tEquiv T1 T2
E2\tNegative_regulation:T5 Theme:E1 Cause:T1
E1\tBinding:T6 Theme:T3 Theme2:T4 Site:T7
T5\tNegative_regulation 22 35\tblock binding
T6\tBinding 28 35\tbinding
T7\tEntity 55 59\tY701
M1\tSpeculation E2
A1\tNegation E1
A2\tConfidence E2 Low
R1\tPart-of Arg1:T7 Arg2:T3\t
*\tAlias T3 T4
#1\tAnnotatorNotes T6\tcheck\tthis
"""
FILES = {"d.txt": TEXT, "d.a1": A1, "d.a2": A2}
BRAT = {"d.txt": TEXT, "d.ann": A1 + A2}


def annotations(document):
    spans = [*document.entities, *(event.trigger for event in document.events)]
    return [
        (span.id, [document.text[a:b].split() for a, b in span.fragments or [(span.start, span.end)]])
        for span in spans
    ]


@pytest.mark.parametrize("files", [FILES, BRAT])
def test_every_kind_of_line_is_kept(save, files):
    (document,) = read(save(files))
    assert (document.id, document.text, document.entities_given) == ("d", TEXT, True)
    assert [entity.id for entity in document.entities if entity.given] == ["T1", "T2", "T3", "T4"]
    assert document.entities[3:] == [
        Entity("T4", "Protein", 39, 51, "STAT 3", fragments=((39, 43), (50, 51))),
        Entity("T7", "Entity", 55, 59, "Y701", given=False),
    ]
    outer, inner = document.events
    assert outer.arguments[0].target is inner
    assert outer.trigger.text == "block\nbinding"
    assert [(a.role, a.target.id) for a in inner.arguments] == [
        ("Theme", "T3"),
        ("Theme2", "T4"),
        ("Site", "T7"),
    ]
    assert (outer.modifiers, inner.modifiers) == (["Speculation"], ["Negation"])
    assert document.equivalences == [["T1", "T2"]]
    assert document.attributes == [Attribute("A2", "Confidence", "E2", "Low")]
    assert document.normalisations == [
        Normalisation("N1", "Reference", "T1", "UniProt:P05112", "Interleukin 4")
    ]
    assert document.notes == [Note("#1", "AnnotatorNotes", "T6", "check\tthis")]
    assert document.relations == [
        Relation("R1", "Part-of", [("Arg1", "T7"), ("Arg2", "T3")]),
        Relation("", "Alias", [("", "T3"), ("", "T4")]),
    ]


@pytest.mark.parametrize("format", ["standoff", "brat", "jsonl"])
def test_every_kind_of_line_survives_writing(save, tmp_path, format):
    (document,) = read(save(FILES))
    write([document], tmp_path / "out", format)
    if format == "jsonl":
        # Only the trigger that a note points to keeps its id.
        document.events[0].trigger.id = ""
    assert list(read(tmp_path / "out")) == [document]


@pytest.mark.parametrize("name", ["d.txt", "d.a1", "d.a2"])
def test_any_file_of_a_document_names_it(save, name):
    folder = save(FILES)
    assert list(read(folder / name)) == list(read(folder))


@pytest.mark.parametrize(
    ("files", "given"), [({"d.a1": ""}, True), ({"d.ann": ""}, True), ({"d.a2": ""}, False)]
)
def test_an_empty_file_of_entities_counts_as_given(save, files, given):
    assert next(read(save({"d.txt": TEXT, **files}))).entities_given is given


@pytest.mark.parametrize(
    "files",
    [
        {**FILES, "d.a2": b"\xff not even text"},
        {"d.txt": TEXT, "d.ann": A1 + A2.replace("Theme:T3", "Theme:T99").replace("28 35", "1 2")},
    ],
)
def test_answers_can_be_left_unread(save, files):
    (document,) = read(save(files), answers=False)
    assert [entity.id for entity in document.entities] == ["T1", "T2", "T3", "T4"]
    assert document.events == document.equivalences == document.relations == document.notes == []
    assert [link.reference for link in document.normalisations] == ["UniProt:P05112"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("T9\tProtein 6 10\tIL-5", "the text at 6-10 is 'IL-4', not 'IL-5'"),
        ("T9\tProtein 5 10\tIL-4", "the text at 5-10"),
        ("T9\tProtein 6 999\tIL-4", "outside the text"),
        ("T9\tProtein -2 -1\t.", "outside the text"),
        ("T9\tProtein 10 6\tIL-4", "ends before it starts"),
        ("T9\tProtein six ten\tIL-4", "TYPE START END"),
        ("T9\tProtein\tIL-4", "TYPE START END"),
        ("T9 Protein 6 10 IL-4", "expected a tab"),
        ("T1\tProtein 6 10\tIL-4", "T1 is used twice"),
        ("X1\tProtein 6 10", "is no annotation"),
        ("E9\t", "TYPE:TRIGGER"),
        ("E9\tBinding:T6 Theme", "TYPE:TRIGGER"),
        ("E9\tBinding:T6\tTheme:T1", "TYPE:TRIGGER"),
        ("E9\tBinding:T99", "refers to 'T99'"),
        ("E9\tBinding:T6 Theme:E99", "refers to 'E99'"),
        ("E9\tRegulation:T6", "its trigger T6 has Binding"),
        ("M9\tNegation E99", "refers to 'E99'"),
        ("M9\tNegation", "TYPE ID"),
        ("N9\tReference T1", "DATABASE:ENTRY"),
        ("R9\tPart-of T1 T2", "ROLE:ID"),
        ("*\tEquiv T1 T99", "refers to 'T99'"),
    ],
)
def test_a_bad_line_is_named(save, line, cause):
    folder = save({**FILES, "d.a2": f"\n{line}\n{A2}"})
    with pytest.raises(FormatError) as caught:
        list(read(folder))
    assert (caught.value.path, caught.value.line) == (str(folder / "d.a2"), 2)
    assert cause in caught.value.cause


@pytest.mark.parametrize("bom", ["", "\ufeff"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r", "  \n\n"])
def test_annotation_files_as_editors_save_them(save, bom, ending):
    files = {
        "d.txt": bom + TEXT,
        "d.a1": bom + A1.replace("\n", ending),
        "d.a2": bom + A2.replace("\n", ending),
    }
    assert list(read(save(files))) == list(read(save(FILES, "clean")))


def test_crlf_counted_as_one_character(save):
    (document,) = read(save({**FILES, "d.txt": TEXT.replace("\n", "\r\n")}))
    assert document.text == TEXT.replace("\n", "\r\n")
    assert annotations(document) == annotations(next(read(save(FILES, "clean"))))


@pytest.mark.parametrize(("bom", "start"), [("", 6), ("", 4), ("\ufeff", 7), ("\ufeff", 5), ("\ufeff", 6)])
def test_each_way_of_counting_gives_the_same_span(save, bom, start):
    files = {"d.txt": f"{bom}a\r\nb\r\nIL-4\r\n", "d.a1": f"T1\tProtein {start} {start + 4}\tIL-4"}
    assert next(read(save(files))).entities == [Entity("T1", "Protein", 6, 10, "IL-4")]


def test_a_mismatch_in_crlf_text_is_blamed_on_its_own_line(save):
    files = {"d.txt": TEXT.replace("\n", "\r\n"), "d.a1": A1.replace("STAT1", "STAT2")}
    with pytest.raises(FormatError, match=r"d\.a1:3: .*'STAT1', not 'STAT2'"):
        list(read(save(files)))


@pytest.mark.parametrize("format", ["standoff", "jsonl"])
def test_a_long_cycle_is_read_and_written(save, tmp_path, format):
    size = 3000
    lines = [f"E{n}\tBinding:T1 Theme:E{(n + 1) % size}\n" for n in range(size)]
    folder = save({"d.txt": TEXT, "d.a2": "T1\tBinding 28 35\tbinding\n" + "".join(lines)})
    write(read(folder), tmp_path / "out", format)
    events = next(read(tmp_path / "out")).events
    assert len(events) == size
    assert events[-1].arguments[0].target is events[0]


def test_predictions_borrow_text_and_given_entities(save):
    gold = list(read(save(FILES)))
    found, stray = read_predictions(save({"d.a2": A2, "other.a2": A2}, "predicted"), gold)
    assert (found.text, found.entities, found.events) == (TEXT, gold[0].entities, gold[0].events)
    assert (stray.id, stray.events) == ("other", [])


def test_predictions_keep_their_own_entities(save):
    gold = [Document("d", TEXT, [Entity("T1", "Drug", 0, 5, "Title")])]
    folder = save(FILES)
    assert list(read_predictions(folder, gold)) == list(read(folder))
