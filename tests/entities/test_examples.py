import numpy as np
import pytest

import fastem
from fastem import Document, Entity
from fastem._kernels.hashing import hash_texts
from fastem._kernels.sheet import WORD_ATTRIBUTES, Reader
from fastem._kernels.units import ORTHOGRAPHY
from fastem.corpora import Corpus
from fastem.document import LAYOUT, TOKEN_LINES
from fastem.entities.atoms import attributes
from fastem.entities.examples import Examples
from fastem.entities.lists import WORD_LISTS, Lists
from fastem.entities.tags import Gold
from fastem.entities.units import NUMBERS, Units
from fastem.recipes import read_recipe
from fastem.syntax.chunker import chunk
from fastem.syntax.layout import segment
from fastem.syntax.phrase_trees import read_chunks

RECIPE = read_recipe("fastem.entities")


def annotated(text, *names, **metadata):
    entities = [
        Entity(f"T{i}", "Gene", text.index(n), text.index(n) + len(n), n) for i, n in enumerate(names)
    ]
    return Document(text, text, entities, metadata=metadata)


def gold_of(document):
    return Gold([document], Units([document], segment([document])))


def features(syntax, documents, template):
    """Each unit's columns under one template."""
    examples = Examples([Corpus("", documents)], syntax.analyser, RECIPE, attributes([template]))
    _, columns, starts = Reader([template]).matrix(examples.sheet)
    return [set(row.tolist()) for row in np.split(columns, starts[1:-1])]


def test_an_entity_may_end_inside_a_word_and_the_longest_of_two_is_kept():
    gold = gold_of(annotated("IL-2-induced Fos kinase", "IL-2", "Fos", "Fos kinase"))
    assert gold.tags.tolist() == [4, 5, 6, 0, 0, 4, 6]


def test_alternatives_become_sets_of_allowed_tags():
    gold = gold_of(annotated("the human Fos gene", "human Fos gene", alternatives=[[10, 13]]))
    assert [np.flatnonzero(gold.sets[row]).tolist() for row in gold.allowed] == [[0], [0, 4], [5, 7], [0, 6]]


def test_training_rows_read_lists_from_the_other_folds_alone(syntax):
    documents = [annotated("Zork rose", "Zork"), annotated("Fos rose", "Fos"), annotated("Fos fell", "Fos")]
    zork, rose, fos, *_ = features(syntax, documents, "this.name")
    assert zork == rose != fos
    zork, _, fos, *_ = features(syntax, documents, "this.frequency")
    assert zork != fos


def test_the_lists_hold_heads_triggers_and_informative_words(syntax):
    documents = [annotated(f"The gene binds X{i} receptor", f"X{i} receptor") for i in range(12)]
    lists = Lists(Examples([Corpus("", documents)], syntax.analyser, RECIPE, {"trigger"}).lists)
    rows = np.zeros((4, len(WORD_ATTRIBUTES)), np.uint64)
    rows[:, WORD_ATTRIBUTES.index("word")] = hash_texts(["receptor", "binds", "x1", "unseen"])
    lists.fill(rows)
    numbers = NUMBERS.tolist()
    assert {
        name: list(map(numbers.index, rows[:, WORD_ATTRIBUTES.index(name)].tolist())) for name in WORD_LISTS
    } == {
        "frequency": [2, 2, 1, 0],
        "informative": [5, 0, 0, 0],
        "head": [1, 0, 0, 0],
        "trigger": [0, 1, 0, 0],
        "kind": [1, 0, 1, 0],
    }


def test_content_words_reach_across_sentences_but_not_documents(syntax):
    rows = features(syntax, [annotated("Cells. It is in Fos", "Fos"), annotated("It is")], "this.content")
    cells, _, it, _, _, fos, next_document, _ = rows
    assert cells < it and fos and not next_document


@pytest.mark.parametrize(
    ("name", "yes", "no"),
    [
        ("InitCap", "Src", "src"),
        ("AllCaps", "EBNA", "Ebna"),
        ("InCap", "mAb", "Mab"),
        ("CapMixAlpha", "EpoR", "Epo"),
        ("DigitOnly", "123", "12a"),
        ("DigitSpecial", "12-3", "123"),
        ("DigitAlpha", "2A", "A2"),
        ("AlphaDigitAlpha", "IL23R", "IL23"),
        ("Hyphen", "-", "a"),
        ("CapLowAlpha", "Ras", "RAS"),
        ("CapsAndDigits", "32Dc13", "32dc13"),
        ("RomanNumeral", "II", "IIa"),
        ("ATGCSeq", "CCGCCC", "CCGCCN"),
        ("AlphaDigit", "p50", "50"),
        ("DigitCommaDigit", "1,28", "1.28"),
        ("LowMixAlpha", "mRNA", "RNA"),
    ],
)
def test_orthographic_features(name, yes, no):
    documents = [Document("d", f"{yes} {no}", metadata={LAYOUT: TOKEN_LINES})]
    words, _, tokens = Units(documents, segment(documents)).rows
    flags = words[tokens, WORD_ATTRIBUTES.index("orthography")]
    assert (flags >> ORTHOGRAPHY.index(name) & 1).tolist() == [1, 0]


def test_trees_flatten_to_chunks(tmp_path):
    tree = "(S (NP-SBJ (DT The) (ADJP (RB very) (JJ big)) (NN cell))\n"
    tree += " (VP (VBZ is) (VP (VBN grown) (NP (-NONE- *))"
    (tmp_path / "a.trees").write_text(f"{tree} (PP (IN in) (NP (NN serum))))) (. .))\n")
    (sentence,) = read_chunks(tmp_path / "a.trees")
    assert " ".join(sentence.chunks) == "B-NP I-NP I-NP I-NP B-VP I-VP B-PP B-NP O"


@pytest.mark.parametrize(
    ("text", "cause"), [("\n(S (NN a)", "2: .*not closed"), ("(S (NN a)))", "1: .*out of place")]
)
def test_a_bad_tree_is_named(tmp_path, text, cause):
    (tmp_path / "a.trees").write_text(text)
    with pytest.raises(fastem.FormatError, match=f"a.trees:{cause}"):
        read_chunks(tmp_path / "a.trees")


def test_the_chunker_learns_its_trees(syntax):
    batch, stored = segment([Document("d", "The gene binds Fos")]), syntax.parts["syntax"]["chunker"]
    chunks = chunk(stored, batch, syntax.analyser.tag(batch, batch.every_sentence))
    assert [stored["tags"][number] for number in chunks] == ["B-NP", "I-NP", "B-VP", "B-NP"]
