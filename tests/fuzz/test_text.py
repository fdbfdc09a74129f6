"""Any string goes through the tokenizer and a whole model, and the offsets are right."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from fastem.syntax.batch import Batch
from tests import toy
from tests.fuzz.effort import fuzzed

WORDS = [*toy.PROTEINS, *"binds inhibits phosphorylation of and not e.g. Fig. 3.5 n't 's -induced".split()]
SIGNS = [
    *" \n\r\t\0.,;:()[]<>/+-'\"\u00a0\u00ad\u2010\u2009\u200b\u0301\ufeff\ud800κİß😀",
    "\r\n",
    "\n\n",
    ". ",
]
texts = st.lists(
    st.one_of(st.sampled_from(WORDS).map(" {}".format), st.sampled_from(SIGNS), st.text(max_size=4)),
    max_size=40,
).map("".join)


@fuzzed(100)
@given(st.lists(texts, max_size=3))
def test_tokens_are_in_order_and_lose_no_letter(several):
    batch = Batch.from_texts(several)
    assert (batch.starts < batch.ends).all() and (batch.ends[:-1] <= batch.starts[1:]).all()
    assert (
        batch.documents.searchsorted(batch.starts, "right") == batch.documents.searchsorted(batch.ends)
    ).all()
    assert batch.sentences[-1] == len(batch.starts) and (np.diff(batch.sentences) > 0).all()
    covered = {i for start, end in zip(batch.starts, batch.ends, strict=True) for i in range(start, end)}
    assert covered >= {i for i, character in enumerate(batch.text) if character.isalnum()}


@fuzzed(60)
@given(
    texts, st.sampled_from([1, 1, 1, 30]), st.none() | st.lists(st.tuples(st.integers(0), st.integers(1, 20)))
)
def test_a_model_takes_any_text_and_any_spans(bundled, text, repeats, spans):
    text = (text or " ") * repeats
    entities = spans and [
        (s % len(text), min(s % len(text) + size, len(text)), "Protein") for s, size in spans
    ]
    document = bundled(text, entities)
    assert document.text == text
    for span in [*document.entities, *(event.trigger for event in document.events)]:
        assert span.text == text[span.start : span.end] != ""
