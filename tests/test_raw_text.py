import json

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

import fastem
from fastem import Document, Entity
from fastem.cli import main
from fastem.entities.abbreviations import follow_definitions
from fastem.entities.mentions import impose
from tests import toy
from tests.entities import samples

SENTENCE = "IL-4 inhibits phosphorylation of STAT1."
NESTED = "Negative_regulation(Theme=Phosphorylation(Theme=STAT1), Cause=IL-4)"


def found(document):
    return [(entity.text, entity.type) for entity in document.entities]


def ids(document):
    texts = {entity.id: entity.text for entity in document.entities}
    return [(texts[link.target], link.reference) for link in document.normalisations]


@pytest.mark.parametrize("name", ["toy_model", "bundled"])
def test_plain_text_gives_entities_and_events(request, name):
    model = request.getfixturevalue(name)
    document = model(SENTENCE)
    assert found(document) == [("IL-4", "Protein"), ("STAT1", "Protein")]
    assert toy.show(document.events[-1]) == NESTED
    assert document.model == model.name and not document.warnings


def test_the_bundled_recogniser_has_the_event_models_types_and_nests(bundled):
    facts = bundled.info()
    assert {"Protein", "Complex", "Simple_chemical", "Cell", "Disease"} <= set(
        facts["recogniser_entity_types"]
    )
    entities = found(bundled("Aspirin did not prevent hypertension, and CD4+ T cells were unchanged."))
    assert {("Aspirin", "Simple_chemical"), ("hypertension", "Disease"), ("CD4", "Protein")} <= set(entities)
    assert ("CD4+ T cells", "Cell") in entities


def test_the_mode_says_whose_entities_are_used(toy_model):
    empty = Document("d", SENTENCE, entities_given=True)
    assert not toy_model(empty).entities and not toy_model(SENTENCE, []).events
    assert len(toy_model(empty, "predict").events) == 2
    assert "gives no entities" in toy_model(SENTENCE, "given").warnings[0]
    with pytest.raises(fastem.FastemError, match="one of auto, given, predict"):
        toy_model(SENTENCE, "guess")


def test_a_batch_can_mix_given_and_found_entities(toy_model):
    inputs = [SENTENCE, Document("d", SENTENCE, [Entity("T7", "Protein", 33, 38, "STAT1")]), ""]
    results = list(toy_model.pipe(inputs))
    assert results == list(map(toy_model, inputs)) and [len(d.entities) for d in results] == [2, 1, 0]


def test_predicted_entities_are_aligned_with_the_gold_by_span(toy_model):
    gold = toy.corpus("devel", 10)
    predicted = list(toy_model.pipe(gold, entities="predict"))
    for entity in (entity for document in predicted for entity in document.entities):
        entity.id += "0"
    for criteria in ("full", "ge-task1"):
        assert fastem.evaluate(gold, predicted, criteria).total.f1 == 100


def test_another_models_recogniser_can_serve(toy_model, tmp_path):
    ner = fastem.train_ner(samples.corpus("train", 60))
    toy_model.using(ner=ner).save(tmp_path / "model")
    document = fastem.load(tmp_path / "model")("KLM3 binds to ABC-2 in T cells.")
    assert ("T cells", "Cell") in found(document) and not document.warnings
    assert list(map(toy.show, document.events)) == ["Binding(Theme=KLM3, Theme2=ABC-2)"]
    useless = fastem.train_ner([Document("d", "Rain fell.", [Entity("T1", "Weather", 0, 4, "Rain")])])
    with pytest.raises(fastem.FastemError, match="finds Weather, but the events need Protein"):
        toy_model.using(ner=useless)


def test_a_short_form_takes_its_long_forms_type_everywhere():
    text = "TNF rose. Tumor necrosis factor (TNF) and TNFR, in mice (n=4), bound the TNF receptor."
    entities = [(0, 3, "Chemical"), (10, 31, "Protein"), (51, 55, "Organism"), (73, 85, "Protein")]
    document = Document("d", text, [Entity(f"T{a}", name, a, b, text[a:b]) for a, b, name in entities])
    follow_definitions(document)
    assert found(document) == [
        ("TNF", "Protein"),
        ("Tumor necrosis factor", "Protein"),
        ("TNF", "Protein"),
        ("mice", "Organism"),
        ("TNF receptor", "Protein"),
    ]


def test_a_short_form_never_cuts_a_files_own_tokens():
    text = "interleukin 2 ( IL-2 ) and IL-2-induced"
    document = Document("d", text, [Entity("T1", "Protein", 0, 13, text[:13])], metadata={"layout": "tokens"})
    follow_definitions(document)
    assert [entity.start for entity in document.entities] == [0, 16]


def test_a_lexicon_adds_names_and_ids(toy_model):
    names = [
        ("sonic hedgehog", "Protein", "HGNC:10848"),
        ("STAT1", "Protein", "HGNC:11362"),
        ("WAS", "Protein"),
    ]
    model = toy_model.using(lexicon=names)
    document = model("Sonic-Hedgehog (SHH) was purified. Sonic hedgehog binds to STAT1.")
    assert ids(document).count(("SHH", "HGNC:10848")) == 1 and ("STAT1", "HGNC:11362") in ids(document)
    assert "was" not in dict(found(document))
    assert toy.show(document.events[0]) == "Binding(Theme=Sonic hedgehog, Theme2=STAT1)"
    kept = model("Sonic hedgehog binds to STAT1.", [(24, 29, "Protein")])
    assert found(kept) == [("STAT1", "Protein")] and ids(kept) == [("STAT1", "HGNC:11362")]


@pytest.mark.parametrize(
    "content",
    [
        "zork factor\tProtein\tX:1\n",
        '\ufeffName,Type,Id\r\n"zork factor", Protein,X:1\r\n',
        "zork factor;Protein;X:1",
        "id,note,type,name\nX:1,new,Protein,zork factor\n",
    ],
)
def test_a_lexicon_file_reads_as_people_save_it(tmp_path, content):
    (tmp_path / "names.csv").write_bytes(content.encode())
    result = CliRunner().invoke(
        main, ["extract", "-", "--lexicon", str(tmp_path / "names.csv")], input="We used zork factor."
    )
    assert [link["reference"] for link in json.loads(result.stdout)["normalisations"]] == ["X:1"]


def test_a_bad_lexicon_row_is_named(toy_model, tmp_path):
    (tmp_path / "names.tsv").write_text("p53\tProtein\nMDM2\n")
    with pytest.raises(fastem.FormatError, match=r"names\.tsv:2: expected a name, a type"):
        toy_model.using(lexicon=tmp_path / "names.tsv")


_spans = st.lists(st.integers(0, 30), unique=True, max_size=10).map(sorted)


@given(old=_spans, new=_spans)
def test_imposed_mentions_are_kept_and_cross_nothing(old, new):
    old, new = (list(zip(edges[::2], edges[1::2], strict=False)) for edges in (old, new))
    document = Document("d", "x" * 30, [Entity(f"T{a}", "Old", a, b, "") for a, b in old])
    impose(document, [(a, b, "New", 1.0) for a, b in new])
    assert [(e.start, e.end) for e in document.entities if e.type == "New"] == new
    for e in (e for e in document.entities if e.type == "Old"):
        assert all(b <= e.start or e.end <= a or (e.start <= a and b <= e.end) for a, b in new)
