"""What a model of any kind says about a few fixed texts."""

from pathlib import Path

from fastem.syntax.batch import Batch
from fastem.syntax.chunker import chunk
from tests import toy

STORED = Path(__file__).parent
METHODS = ("multiple", "single", "merge", "stacking", "easyadapt")
KINDS = ("syntax", *METHODS, "crf", "ensemble", "lexicon")
TEXTS = [
    "IL-4 inhibits phosphorylation of STAT1. TRAF2 binds to CD40.",
    "MEK1 does not inhibit phosphorylation of p53. Smad3 is methylated on lysine 9.",
    "We cloned the KLM-2 gene from T cells. ABC1 binds RST-7 in monocytes.",
]


def output(model):
    """One record for each text and domain, as JSON values."""
    if model.events is not None:
        domains = model.info()["domains"] or [None]
        return [_record(model(t, toy.given(t, *toy.PROTEINS), domain=d)) for d in domains for t in TEXTS]
    if model.recogniser is not None or model.lexicon is not None:
        return [_record(model(text)) for text in TEXTS]
    return [_analysis(model, Batch.from_texts([text])) for text in TEXTS]


def _record(document):
    return {
        "model": document.model,
        "entities": [[e.type, e.start, e.end, e.score] for e in document.entities],
        "ids": [[n.target, n.reference] for n in document.normalisations],
        "events": [[toy.show(e), e.trigger.start, e.trigger.end, e.score] for e in document.events],
    }


def _analysis(model, batch):
    parse, chunker = model.analyser.parse(batch, batch.every_sentence), model.parts["syntax"]["chunker"]
    return {
        "tags": [parse.tag_names[tag] for tag in parse.tags],
        "heads": parse.heads.tolist(),
        "labels": [parse.label_names[label] for label in parse.labels],
        "chunks": [chunker["tags"][tag] for tag in chunk(chunker, batch, parse)],
    }
