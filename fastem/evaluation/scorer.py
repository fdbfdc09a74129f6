"""Pairing gold and predicted documents, and scoring each pair by the chosen criteria."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

from fastem.document import Document
from fastem.errors import FastemError
from fastem.evaluation import entities, full, ge
from fastem.evaluation.report import Counts, Report, Review
from fastem.evaluation.scope import Scope

_GE_TASKS = {"ge-task1": 1, "ge-task2": 2, "ge-task3": 3}
CRITERIA = ("full", "core", *_GE_TASKS, "entities")


def evaluate(
    gold_docs: Iterable[Document],
    predicted_docs: Iterable[Document],
    criteria: str = "full",
    strict: bool = False,
    *,
    scope: Scope | None = None,
) -> Report:
    """Score predictions against the gold documents that have their ids. Neither side is changed.

    ``strict`` turns off approximate span and approximate recursive matching. A gold document with no
    prediction counts as predicting nothing; ``Report.notes`` says so. Predictions outside ``scope`` are
    dropped and counted.
    """
    if criteria not in CRITERIA:
        raise FastemError(f"unknown criteria {criteria!r}; choose from {', '.join(CRITERIA)}")
    task = _GE_TASKS.get(criteria)
    golds, predictions = _by_id(gold_docs, "gold"), _by_id(predicted_docs, "predicted")
    if golds.keys().isdisjoint(predictions) and _texts(golds) == _texts(predictions):
        # Where a format has no ids, they come from the files' names.
        predictions = dict(zip(golds, predictions.values(), strict=True))
    documents: dict[str, dict[str, Counts]] = {}
    reviews: dict[str, Review] = {}
    skipped, changed, disordered = [], [], []
    outside: Counter[str] = Counter()
    modifiers: set[str] = set()
    for name, gold in golds.items():
        predicted = predictions.get(name) or Document(name, gold.text)
        if scope is not None:
            predicted, dropped = scope.narrow(predicted)
            outside.update(event.type for event in dropped)
        modifiers.update(m for event in (*gold.events, *predicted.events) for m in event.modifiers)
        if predicted.text.rstrip() != gold.text.rstrip():
            changed.append(name)
        review = reviews[name] = Review(gold, predicted)
        if criteria == "entities":
            documents[name] = entities.score(review, strict)
        elif task is None:
            documents[name] = full.score(review, strict, core=criteria == "core")
        elif not ge.skips(gold):
            documents[name] = ge.score(review, strict, task)
            if ge.is_disordered(gold):
                disordered.append(name)
        else:
            documents[name] = {}
            if gold.events or predicted.events:
                skipped.append(name)
    remarks = {
        "Gold documents with no prediction, counted as predicting nothing": [
            name for name in golds if name not in predictions
        ],
        "Predicted documents with no gold document, left out": [n for n in predictions if n not in golds],
        "Documents whose predicted text differs from the gold text, so offsets may disagree": changed,
        "Documents with events but no given entities, left out": skipped,
        "Gold documents with arguments out of the task's order, which can prevent a match": disordered,
    }
    notes = [f"{remark}: {len(names)} ({_some(names)})" for remark, names in remarks.items() if names]
    if task is not None:
        notes += _drop_foreign_types(documents, task)
        for name, review in reviews.items():
            review.spurious[:] = [mistake for mistake in review.spurious if mistake[0] in documents[name]]
    scored = [
        (found.score, right)
        for review in reviews.values()
        for right, predictions in ((True, review.right), (False, review.spurious))
        for name, found in predictions
        if found.score is not None and name == found.type
    ]
    reviews = {name: review for name, review in reviews.items() if review.missed or review.spurious}
    report = Report(criteria, strict, documents, notes, frozenset(modifiers), reviews=reviews, scored=scored)
    if scope is None:
        return report
    commonest = [f"{name} {number}" for name, number in outside.most_common()]
    examples = f" ({_some(commonest)})" if commonest else ""
    notes.append(f"Predicted events outside the scope, left out: {outside.total()}{examples}")
    report.out_of_scope = dict(outside.most_common())
    return report


def _by_id(documents: Iterable[Document], side: str) -> dict[str, Document]:
    by_id = {}
    for document in documents:
        if not isinstance(document, Document):
            raise TypeError(f"expected {side} documents, such as fastem.read(path) gives")
        if document.id in by_id:
            raise FastemError(f"two {side} documents have the id {document.id!r}")
        by_id[document.id] = document
    return by_id


def _texts(documents: dict[str, Document]) -> list[str]:
    return [document.text for document in documents.values()]


def _drop_foreign_types(documents: dict[str, dict[str, Counts]], task: int) -> list[str]:
    """Remove the rows of types that the corpus does not have, and return a note if there were any."""
    own = ge.own_types({name for rows in documents.values() for name, row in rows.items() if row.gold}, task)
    dropped, names = 0, set()
    for rows in documents.values():
        for name in rows.keys() - own:
            dropped += rows.pop(name).predicted
            names.add(name)
    if not names:
        return []
    return [f"Predictions of types outside the task, left out: {dropped} ({_some(sorted(names))})"]


def _some(names: list[str]) -> str:
    return ", ".join(names[:3]) + (", ..." if len(names) > 3 else "")
