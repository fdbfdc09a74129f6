"""The page of an evaluation: each passage that has a mistake, gold beside predicted."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from html import escape
from typing import Protocol

from fastem.document import Document, Entity, Event
from fastem.render.expressions import expression
from fastem.render.page import shell
from fastem.render.passages import Passage, passage_starts, passages
from fastem.render.picture import picture

Mistakes = list[tuple[str, Entity | Event]]
"""Annotations with no match, each with the type under which it was counted, such as ``Negation``."""


class Review(Protocol):
    """What the page needs of the scorer's review of one document."""

    gold: Document
    predicted: Document
    missed: Mistakes
    spurious: Mistakes


def mistakes_page(reviews: Mapping[str, Review], summary: Sequence[str]) -> Iterator[str]:
    """The page, in pieces. Its filter is a set of radio buttons, which CSS alone obeys."""
    missed = Counter(name for review in reviews.values() for name, _ in review.missed)
    spurious = Counter(name for review in reviews.values() for name, _ in review.spurious)
    classes = {name: f"t{number}" for number, (name, _) in enumerate((missed + spurious).most_common())}
    style = "".join(
        f"body:has(#{c}:checked) :is(.case,li):not(.{c}){{display:none}}" for c in classes.values()
    )

    def body() -> Iterator[str]:
        yield from (f"<p>{escape(line)}</p>" for line in summary)
        yield "<fieldset><legend>Types, with missed / spurious. Mistakes are ringed in black.</legend>"
        yield _choice("all", f"All {missed.total()} / {spurious.total()}", " checked")
        yield from (_choice(c, f"{name} {missed[name]} / {spurious[name]}") for name, c in classes.items())
        yield "</fieldset>\n"
        for name, review in reviews.items():
            yield from _cases(name, review, classes)

    return shell("Missed and spurious", body(), style)


def _choice(name: str, text: str, state: str = "") -> str:
    return f'<label><input type="radio" name="type" id="{name}"{state}> {escape(text)}</label>'


def _cases(name: str, review: Review, classes: Mapping[str, str]) -> Iterator[str]:
    gold, predicted = review.gold, review.predicted
    starts = passage_starts(gold, predicted)
    for wanted, found in zip(passages(gold, starts), passages(predicted, starts), strict=True):
        lacking, extra = _within(wanted, review.missed), _within(found, review.spurious)
        if lacking or extra:
            types = " ".join(sorted({classes[label] for label, _ in (*lacking, *extra)}))
            yield f'<section class="fe-document case {types}"><div class="fe-heading">{escape(name)}</div>'
            yield '<div class="sides">'
            yield from _side("Gold", "missed", wanted, lacking, classes)
            yield from _side("Predicted", "spurious", found, extra, classes)
            yield "</div></section>\n"


def _within(passage: Passage, mistakes: Mistakes) -> Mistakes:
    here = {*map(id, passage.entities), *map(id, passage.events)}
    return [mistake for mistake in mistakes if id(mistake[1]) in here]


def _side(
    title: str, verdict: str, passage: Passage, mistakes: Mistakes, classes: Mapping[str, str]
) -> Iterator[str]:
    yield f"<div><h2>{title}</h2>"
    yield from picture(passage, {id(item): f"{verdict} {label}" for label, item in mistakes})
    yield f'<ul class="{verdict}">'
    for label, item in mistakes:
        what = verdict if isinstance(item, Event) and label == item.type else f"{verdict} {label}"
        yield f'<li class="{classes[label]}"><b>{escape(what)}</b> {escape(expression(item))}</li>'
    yield "</ul></div>"
