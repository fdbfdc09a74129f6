"""Stores a tiny model of each kind, in the format that the imported fastem writes, with its output.

Run ``python -m tests.stored.write`` once for each new format. What is stored is never written again.
"""

import json
import tempfile
from pathlib import Path

import numpy as np

import fastem
from fastem import storage
from fastem.corpora import Corpus
from fastem.events.model import with_settings
from fastem.events.ranker import fit_ranker
from fastem.recipes import read_recipe
from fastem.syntax.phrase_trees import read_chunks
from fastem.syntax.training import train_analyser, train_chunker
from fastem.syntax.treebank import read_treebank
from tests import toy
from tests.entities import samples
from tests.stored.output import METHODS, STORED, output

TREES = [
    "p53/NN/2/nsubj inhibits/VBZ/0/root phosphorylation/NN/2/dobj of/IN/5/case MEK1/NN/3/nmod ././2/punct",
    "CD40/NN/4/nsubj does/VBZ/4/aux not/RB/4/neg inhibit/VB/0/root phosphorylation/NN/4/dobj ././4/punct",
    "JAK2/NN/2/nsubj binds/VBZ/0/root to/TO/4/case STAT1/NN/2/nmod ././2/punct",
    "IL-4/NN/3/nsubjpass is/VBZ/3/auxpass methylated/VBN/0/root on/IN/5/case lysine/NN/3/nmod ././3/punct",
    "We/PRP/2/nsubj cloned/VBD/0/root the/DT/4/det gene/NN/2/dobj ././2/punct",
]


def conllu(tree):
    rows = enumerate((token.split("/") for token in tree.split()), 1)
    return "".join(f"{i}\t{w}\t_\t_\t{tag}\t_\t{head}\t{label}\t_\t_\n" for i, (w, tag, head, label) in rows)


def tiny_syntax():
    recipe = read_recipe("fastem.syntax")
    for part, bits in {"tagger": 8, "parser": 10, "labeller": 8}.items():
        recipe[part]["bits"] = bits
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "toy.conllu").write_text("\n".join(map(conllu, TREES * 8)))
        Path(folder, "toy.trees").write_text(f"{samples.TREE}\n" * 20)
        analyser = train_analyser(list(read_treebank(Path(folder, "toy.conllu"))), recipe)
        chunker = train_chunker(list(read_chunks(Path(folder, "toy.trees"))), analyser)
    # A feature's row is its top bits, so a table shrinks by keeping the strongest of each run of rows.
    runs = chunker["weights"].reshape(256, -1, chunker["weights"].shape[1])
    chunker["weights"] = runs[range(256), abs(runs[:, :, 1:].astype(int)).sum(axis=2).argmax(axis=1)]
    return fastem.Model({"syntax": analyser.stored | {"chunker": chunker}})


def models():
    syntax = tiny_syntax()
    yield "syntax", syntax
    plain = fastem.Model({"syntax": {k: v for k, v in syntax.parts["syntax"].items() if k != "chunker"}})
    corpora = [
        Corpus(name, toy.corpus(name, 5, patterns=patterns))
        for name, patterns in {
            "A": (toy.regulation, toy.binding),
            "B": (toy.methylation, toy.binding),
        }.items()
    ]
    for method in METHODS:
        yield method, fastem.train(corpora, method, syntax=plain, ner=False)
    patterns = (
        toy.regulation,
        toy.binding,
        toy.methylation,
        *(toy.sometimes(v, 0.4) for v in ("seen", "found")),
    )
    tuned = fastem.train(toy.corpus("noisy", 100, patterns=patterns), syntax=plain)
    # No ranker beats the plain margin on so simple a corpus, so this one learns from made-up evidence.
    evidence = 2 * np.random.RandomState(0).randn(2000, 15).astype(np.float32)
    ranker = fit_ranker(evidence, evidence.sum(axis=1) > 0, read_recipe("fastem.events")["tuning"]["ranker"])
    events = with_settings(tuned.parts["events"], ranker=ranker | {"threshold": -1.0})
    yield "tuned", fastem.Model(tuned.parts | {"events": events})
    yield "crf", fastem.train_ner(samples.corpus("train", 6), syntax=plain)
    yield "ensemble", fastem.train_ner(samples.corpus("train", 6), ensemble=True, syntax=syntax)
    yield "lexicon", plain.using(lexicon=[(name, "Protein", f"toy:{name}") for name in toy.PROTEINS])


if __name__ == "__main__":
    folder = STORED / f"format-{storage.FORMAT}"
    for kind, model in models():
        model.save(folder / kind)
        lines = (json.dumps(record) + "\n" for record in output(fastem.load(folder / kind)))
        (folder / f"{kind}.jsonl").write_text("".join(lines))
