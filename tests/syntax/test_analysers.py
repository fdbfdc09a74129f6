import gzip
import random

import conllu
import numpy as np
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc
from spacy.training import Example

import fastem
from fastem.arrays import ints
from fastem.syntax.batch import Batch
from fastem.syntax.spacy_pipeline import content_heads
from fastem.syntax.treebank import read_treebank, score
from tests import toy


def treebank(size, seed):
    draw, lines = random.Random(seed), []
    for number in range(size):
        a, b = draw.sample(toy.PROTEINS, 2)
        rows = draw.choice(
            [
                [
                    (a, "NN", 2, "nsubj"),
                    ("binds", "VBZ", 0, "root"),
                    ("to", "TO", 4, "case"),
                    (b, "NN", 2, "nmod"),
                ],
                [
                    ("Loss", "NN", 4, "nsubj"),
                    ("of", "IN", 3, "case"),
                    (a, "NN", 1, "nmod"),
                    ("hurts", "VBZ", 0, "root"),
                ],
            ]
        )
        lines.append(f"# newdoc id = {1000000 + number}")
        lines += [f"{i}\t{w}\t_\t_\t{t}\t_\t{h}\t{d}\t_\t_" for i, (w, t, h, d) in enumerate(rows, 1)] + [""]
    return "\n".join(lines)


def test_training_learns_a_small_treebank_the_same_way_each_time(tmp_path):
    (tmp_path / "train.conllu").write_text(treebank(80, 1))
    (tmp_path / "test.conllu").write_text(treebank(10, 2))
    (tmp_path / "out.pmids").write_text("1000003\n1000004\n")
    for name in "ab":
        fastem.train_syntax(tmp_path / "train.conllu", exclude=tmp_path / "out.pmids").save(tmp_path / name)
    model = fastem.load(tmp_path / "a")
    assert model.parts["syntax"]["sentences"] == 78
    assert score(model.analyser, list(read_treebank(tmp_path / "test.conllu"))) == {
        "tags": 100,
        "uas": 100,
        "las": 100,
    }
    assert all(
        path.read_bytes() == (tmp_path / "b" / path.name).read_bytes() for path in (tmp_path / "a").iterdir()
    )
    with pytest.raises(fastem.FastemError, match="only parses"):
        model("text")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("1\tword\tNN", "10 tab-separated"),
        ("1\tword\t_\t_\tNN\t_\t_\troot\t_\t_", "not a number"),
        ("1\tword\t_\t_\tNN\t_\t9\troot\t_\t_", "beyond"),
        ("2\tword\t_\t_\tNN\t_\t0\troot\t_\t_", "expected token 1"),
    ],
)
def test_a_bad_treebank_line_is_named(tmp_path, line, cause):
    (tmp_path / "bad.conllu").write_text(f"# a comment\n{line}\n")
    with pytest.raises(fastem.FormatError, match=f"bad.conllu:2: .*{cause}"):
        list(read_treebank(tmp_path))


def test_the_reader_agrees_with_the_conllu_package_and_the_bundled_parser_is_accurate(data, bundled):
    path = data / "treebanks/GENIA/ud1/test.conllu.gz"
    ours, theirs = list(read_treebank(path)), conllu.parse(gzip.decompress(path.read_bytes()).decode())
    assert [(s.words, s.tags, s.heads, s.labels) for s in ours] == [
        tuple([token[key] for token in sentence] for key in ("form", "xpos", "head", "deprel"))
        for sentence in theirs
    ]
    scores = score(bundled.analyser, ours)
    assert scores["tags"] > 98.3
    assert scores["las"] > 85.5


def is_tree(heads):
    def reaches_root(token):
        for _ in heads:
            token = heads[token] if token >= 0 else token
        return token < 0

    return heads.count(-1) == 1 and all(map(reaches_root, range(len(heads))))


@given(
    st.lists(
        st.sampled_from(["the", "of", "binds", "IL-2", ",", "and", "(", "κ", "."]), min_size=1, max_size=30
    )
)
def test_every_parse_is_one_tree_and_unwanted_sentences_are_left_alone(bundled, words):
    heads = bundled.analyser.parse(Batch.from_words([words, ["not", "this"]]), ints([0])).heads.tolist()
    assert is_tree(heads[:-2])
    assert heads[-2:] == [-1, -1]


@given(st.data())
def test_moving_prepositions_down_keeps_a_tree(data):
    heads = [-1, *(data.draw(st.integers(0, i)) for i in range(data.draw(st.integers(0, 8))))]
    labels = [data.draw(st.sampled_from(["prep", "pobj", "pcomp", "conj"])) for _ in heads]
    assert is_tree(content_heads(heads, labels)[0])


def test_events_can_be_learned_over_a_spacy_pipeline(tmp_path, bundled):
    spacy.util.fix_random_seed(0)
    batch = Batch.from_texts([document.text for document in toy.corpus("trees", 8)])
    parse = bundled.analyser.parse(batch, ints(np.arange(len(batch.sentences) - 1)))
    words = [batch.text[start:end] for start, end in zip(batch.starts, batch.ends, strict=True)]
    nlp = spacy.blank("en")
    nlp.add_pipe("parser", config={"min_action_freq": 1})
    heads = [int(head) if head >= 0 else i for i, head in enumerate(parse.heads)]
    deps = [
        "ROOT" if head < 0 else parse.label_names[label]
        for head, label in zip(parse.heads, parse.labels, strict=True)
    ]
    examples = [Example.from_dict(Doc(nlp.vocab, words=words), {"heads": heads, "deps": deps})]
    optimizer = nlp.initialize(lambda: examples)
    for _ in range(10):
        nlp.update(examples, sgd=optimizer)
    nlp.to_disk(tmp_path / "pipeline")

    fastem.train(toy.corpus("train", 40), syntax=f"spacy:{tmp_path / 'pipeline'}").save(tmp_path / "model")
    model, gold = fastem.load(tmp_path / "model"), toy.corpus("test", 10)
    assert model.info()["syntax"].startswith("spacy:")
    assert fastem.evaluate(gold, model.pipe(gold, workers=2)).total.f1 > 90


def test_a_spacy_pipeline_that_is_missing_or_cannot_parse_is_named(tmp_path):
    spacy.blank("en").to_disk(tmp_path / "blank")
    for name, cause in [("no_such_pipeline", "cannot find"), (tmp_path / "blank", "no dependency parser")]:
        with pytest.raises(fastem.FastemError, match=cause):
            fastem.train(toy.corpus("train", 2), syntax=f"spacy:{name}")


@given(
    st.lists(
        st.sampled_from("the of binds , and p53 kinase to in which ( ) active".split()),
        min_size=1,
        max_size=90,
    )
)
def test_remembered_sums_do_not_change_a_parse(bundled, words):
    """A parser keeps its sums from one sentence to the next, and a new one starts with none."""
    sentences = [words, words[::-1], words[1:] + words[:1]]
    together = Batch.from_words(sentences)
    heads = bundled.analyser.parse(together, together.every_sentence).heads
    for number, sentence in enumerate(sentences):
        alone, first = Batch.from_words([sentence]), together.sentences[number]
        own = bundled.analyser.parse(alone, alone.every_sentence).heads
        assert np.where(own < 0, -1, own + first).tolist() == heads[first : first + len(own)].tolist()
