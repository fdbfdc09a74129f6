import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from fastem._kernels.hashing import hash_texts
from fastem.arrays import ints
from fastem.learning.filtering import (
    Instances,
    filter_by_combination,
    filter_by_dictionary,
    infer_scopes,
    training_rows,
)


def instances_of(rows, types):
    """Rows are (corpus, key, type or None)."""
    labels = np.array([[row[2] == name for name in types] for row in rows], bool).reshape(-1, len(types))
    return Instances(labels, ints([row[0] for row in rows]), hash_texts(row[1] for row in rows))


def chosen(rows, mask):
    return [row for row, kept in zip(rows, mask, strict=True) if kept]


def test_figure_5_human_and_nf_kappa_b_are_not_negatives_where_they_are_out_of_scope():
    a, b = 0, 1
    rows = [
        (a, "p65", "Protein"), (a, "NF-kappa B", "Complex"), (a, "human", None), (a, "NF-kappa B", None),
        (b, "p50", "Protein"), (b, "human", "Organism"), (b, "NF-kappa B", None), (b, "p65", None),
    ]  # fmt: skip
    instances = instances_of(rows, ["Protein", "Complex", "Organism"])
    scopes = instances.annotated(2)
    negatives = filter_by_dictionary(instances, scopes)
    # p65 counts in corpus B because the dictionary of Protein is merged over both corpora.
    assert chosen(rows, negatives) == [(a, "NF-kappa B", None), (b, "p65", None)]
    none, protein, complex_, organism = training_rows(instances, negatives, scopes).T
    positives = {row for row in rows if row[2]}
    assert set(chosen(rows, complex_)) == positives | {(a, "NF-kappa B", None)}
    assert set(chosen(rows, organism)) == positives | {(b, "p65", None)}
    assert set(chosen(rows, none)) == set(chosen(rows, protein)) == positives | set(chosen(rows, negatives))


def test_figure_6_neither_corpus_gives_negatives_for_the_others_triggers_or_arguments():
    ge, epi = 0, 1
    triggers = [
        (ge, "bind", "Binding"), (ge, "methylate", None), (ge, "lysine", "Entity"), (ge, "lysine", None),
        (epi, "bind", None), (epi, "methylate", "Methylation"), (epi, "lysine", "Entity"),
    ]  # fmt: skip
    instances = instances_of(triggers, ["Binding", "Methylation", "Entity"])
    assert chosen(triggers, filter_by_dictionary(instances, instances.annotated(2))) == [(ge, "lysine", None)]
    arguments = [
        (ge, "Binding-Protein", "Theme"), (ge, "Binding-Protein", None), (ge, "Methylation-Protein", None),
        (epi, "Methylation-Protein", "Theme"), (epi, "Methylation-Protein", None),
        (epi, "Binding-Protein", None),
    ]  # fmt: skip
    negatives = filter_by_combination(instances_of(arguments, ["Theme"]))
    assert chosen(arguments, negatives) == [(ge, "Binding-Protein", None), (epi, "Methylation-Protein", None)]


ROWS = st.lists(
    st.tuples(st.integers(0, 2), st.sampled_from("abcde"), st.sampled_from([None, None, "X", "Y", "Z"]))
)


@given(ROWS)
def test_the_masks_follow_the_papers_steps(rows):
    types = ["X", "Y", "Z"]
    instances = instances_of(rows, types)
    scopes = instances.annotated(3)
    masks = training_rows(instances, filter_by_dictionary(instances, scopes), scopes)

    positives = {t: {i for i, row in enumerate(rows) if row[2] == t} for t in types}
    words = {t: {rows[i][1] for i in positives[t]} for t in types}
    annotates = {c: {row[2] for row in rows if row[0] == c and row[2]} for c in range(3)}
    filters = {c: set().union(*(words[t] for t in annotates[c])) for c in range(3)}
    negatives = {
        c: {i for i, r in enumerate(rows) if r[0] == c and not r[2] and r[1] in filters[c]} for c in range(3)
    }
    marked = set().union(*positives.values())
    assert set(np.flatnonzero(masks[:, 0])) == marked.union(*negatives.values())
    for column, t in enumerate(types, 1):
        assert set(np.flatnonzero(masks[:, column])) == marked.union(
            *(negatives[c] for c in range(3) if t in annotates[c])
        )


def test_a_stray_annotation_does_not_put_its_type_in_scope():
    rows = [(0, "induce", "Regulation")] * 50 + [(0, "induce", None)] * 50
    rows += [(1, "induce", "Regulation")] + [(1, "induce", None)] * 100
    rows += [(2, "induce", "Regulation"), (2, "induce", None)]
    assert infer_scopes(instances_of(rows, ["Regulation"]), 3).ravel().tolist() == [True, False, True]


def test_a_related_type_is_a_negative_only_where_the_corpus_tells_the_two_apart():
    rows = [(0, "b", "Parent"), (0, "a", "Parent"), (1, "b", "Parent"), (1, "b", "Child")]
    instances = instances_of(rows, ["Parent", "Child"])
    masks = training_rows(instances, instances.negative, instances.annotated(2), ~np.eye(2, dtype=bool))
    assert chosen(rows, masks[:, 2]) == rows[1:]
