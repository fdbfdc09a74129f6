import textwrap
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fastem._kernels.pieces import cut_tokens
from fastem.arrays import ints
from fastem.syntax import batch as module
from fastem.syntax.batch import MAX_SENTENCE, Batch
from fastem.syntax.characters import normalise

TEXTS = st.text(st.sampled_from("aAbe19 \n.,;-/()[]'\"s%κ—\u2011\u00a0𝛼😀\x00\ud800"), max_size=60)


def sentences(text):
    batch = Batch.from_texts([text])
    words = [text[start:end] for start, end in zip(batch.starts, batch.ends, strict=True)]
    return [" ".join(map(normalise, words[a:b])) for a, b in pairwise(batch.sentences)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("IL-2 (a cytokine), binds p50/p65.", ["IL-2 ( a cytokine ) , binds p50/p65 ."]),
        ("CD4(+) cells rose by 5% (p<0.05).", ["CD4(+) cells rose by 5 % ( p < 0.05 ) ."]),
        (
            "In E. coli, e.g. Lac, it is off. It stays so.",
            ["In E. coli , e.g. Lac , it is off .", "It stays so ."],
        ),
        ("See Fig. 2 and t(9;22). p53 binds.", ["See Fig. 2 and t(9;22) .", "p53 binds ."]),
        ("It binds kappa B. The 5' end doesn't.", ["It binds kappa B .", "The 5' end doesn't ."]),
        ("Crohn's cells.The rest—none.", ["Crohn 's cells .", "The rest -- none ."]),
        (
            "It is known (Smith et al. 1999. J. Biol.) to bind.",
            ["It is known ( Smith et al. 1999 . J . Biol . ) to bind ."],
        ),
        (
            "Results\nSTAT1 was found in all of the cells.",
            ["Results", "STAT1 was found in all of the cells ."],
        ),
        (
            "IL-4 inhibits STAT1 in human T cells\nWe show it.",
            ["IL-4 inhibits STAT1 in human T cells", "We show it ."],
        ),
        ("Methods\r\n\r\ncells were grown", ["Methods", "cells were grown"]),
        ("the binding of NF-\nkappaB to up-\nand down", ["the binding of NF-kappaB to up- and down"]),
        ("", []),
        (" \n ", []),
    ],
)
def test_tokens_and_sentences(text, expected):
    assert sentences(text) == expected


ABSTRACT = (
    "Interleukin 4 (IL-4) blocks the phosphorylation of STAT1 in Jurkat T cells and in HeLa cells. Both "
    "SOCS1 and SOCS3 bind NF-kappaB p65 within 30 min, whereas Janus kinase 2 does not. Expression of c-Jun "
    "was down-regulated by Epstein-Barr virus protein LMP1 in 12 of 14 B cell lines. "
    "These data suggest a new pathway."
)


@pytest.mark.parametrize("width", range(40, 101, 3))
def test_wrapping_changes_nothing_and_a_heading_still_ends_a_sentence(width):
    assert sentences("Background\n" + textwrap.fill(ABSTRACT, width)) == ["Background", *sentences(ABSTRACT)]


@pytest.mark.parametrize("typed", ["NF-κB", "NF\u2011κB", "NF\u2010kappaB", "NF\u2013𝛋B", "NF-kap\u00adpaB"])
def test_greek_letters_and_unicode_hyphens_and_spaces_read_as_plain_ones(typed):
    plain, other = (
        Batch.from_texts(["The NF-kappaB dimer binds."]),
        Batch.from_texts([f"The\u00a0{typed}\u2009dimer binds."]),
    )
    assert np.array_equal(plain.vocabulary.table[plain.words], other.vocabulary.table[other.words])


@given(st.lists(TEXTS, max_size=4))
def test_tokens_cover_the_text_in_order_whatever_else_is_in_the_batch(texts):
    batch = Batch.from_texts(texts)
    assert (batch.starts < batch.ends).all()
    assert (batch.ends[:-1] <= batch.starts[1:]).all()
    covered = {i for start, end in zip(batch.starts, batch.ends, strict=True) for i in range(start, end)}
    assert covered >= {i for i, c in enumerate(batch.text) if not c.isspace() and c != "\x00"}
    alone = [(offset, Batch.from_texts([text])) for offset, text in zip(batch.documents, texts, strict=False)]
    assert batch.ends.tolist() == [offset + end for offset, one in alone for end in one.ends]
    firsts = [offset + start for offset, one in alone for start in one.starts[one.sentences[:-1]]]
    assert batch.starts[batch.sentences[:-1]].tolist() == firsts


@given(TEXTS, st.lists(st.integers(0, 60), max_size=6).map(sorted))
def test_pieces_lose_only_separators_and_never_straddle_a_cut(text, cuts):
    batch = Batch.from_texts([text])
    starts, ends, firsts = cut_tokens(batch.folded, batch.starts, batch.ends, ints(cuts))
    assert (starts < ends).all()
    assert np.array_equal(starts[firsts[:-1]], batch.starts)
    assert np.array_equal(ends[firsts[1:] - 1], batch.ends)
    assert not any(start < cut < end for start, end in zip(starts, ends, strict=True) for cut in cuts)
    assert all(not batch.folded[a:b].strip(b"-/ \n\x00") for a, b in zip(ends, starts[1:], strict=False))


def test_a_given_entity_holds_its_sentence_together():
    batch = Batch.from_texts(["It binds vit. D3 here. It is small."])
    batch.keep_together(ints([9]), ints([16]))
    assert batch.starts[batch.sentences[:-1]].tolist() == [0, 23]


def test_an_endless_sentence_is_cut_and_that_is_recorded():
    batch = Batch.from_texts(["word " * (2 * MAX_SENTENCE + 5)])
    assert np.diff(batch.sentences).tolist() == [MAX_SENTENCE, MAX_SENTENCE, 5]
    assert len(batch.warnings) == 1


def test_the_word_cache_is_capped_without_harming_batches_in_use(monkeypatch):
    monkeypatch.setattr(module, "MAX_VOCABULARY", 50)
    first = Batch.from_texts([" ".join(f"w{n}" for n in range(2000))])
    second = Batch.from_texts(["w7"])
    assert len(second.vocabulary) == 1
    assert np.array_equal(first.vocabulary.table[first.words[7]], second.vocabulary.table[second.words[0]])
