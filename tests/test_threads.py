"""One model of each kind, shared between threads from its first call."""

import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import fastem
from fastem.syntax import batch
from tests import toy
from tests.entities import samples
from tests.stored.output import STORED

OLD = STORED / "format-1"


@pytest.fixture
def contention(monkeypatch):
    """Threads switch all the time, and the word cache keeps starting afresh."""
    monkeypatch.setattr(batch, "MAX_VOCABULARY", 60)
    before = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    yield
    sys.setswitchinterval(before)


@pytest.mark.parametrize(("events", "ner"), [("stacking", "ensemble"), ("easyadapt", "crf")])
def test_threads_get_what_one_gets(events, ner, contention):
    pairs = zip(toy.corpus("threads", 30), samples.corpus("threads", 30), strict=True)
    work = [(one.text + other.text, "AB"[i % 2]) for i, (one, other) in enumerate(pairs)]
    names = [(name, "Protein") for name in toy.PROTEINS]
    shared, alone = (fastem.load(OLD / events, ner=OLD / ner, lexicon=names) for _ in range(2))
    with ThreadPoolExecutor(6) as pool:
        results = list(pool.map(lambda job: shared(job[0], domain=job[1]), work))
    assert any(document.events for document in results)
    assert results == [alone(text, domain=domain) for text, domain in work]
