"""Small made-up corpora, in which a few sentence patterns decide the events."""

import random

from fastem import Argument, Document, Entity, Event, Trigger

PROTEINS = ["IL-4", "STAT1", "p53", "TRAF2", "c-Jun", "MEK1", "CD40", "Bcl-2", "JAK2", "Smad3", "NF-kappaB"]


class Writer:
    """Builds a document from left to right."""

    def __init__(self, name, seed):
        self.document, self.random = Document(name, "", entities_given=True), random.Random(seed)

    def say(self, words):
        start = len(self.document.text)
        self.document.text += words
        return Trigger(start, start + len(words), words)

    def entity(self, words=None, kind="Protein", given=True):
        span = self.say(words or self.random.choice(PROTEINS))
        entity = Entity(f"T{len(self.document.entities) + 1}", kind, span.start, span.end, span.text, given)
        self.document.entities.append(entity)
        return entity

    def event(self, kind, trigger, modifiers=(), **arguments):
        roles = [Argument(role, target) for role, target in arguments.items()]
        event = Event(f"E{len(self.document.events) + 1}", kind, trigger, roles, list(modifiers))
        self.document.events.append(event)
        return event


def regulation(w):
    cause, negated = w.entity(), w.random.random() < 0.3
    w.say(" does not " if negated else " ")
    outer = w.say("inhibit" if negated else "inhibits")
    w.say(" ")
    inner = w.say("phosphorylation")
    w.say(" of ")
    theme = w.event("Phosphorylation", inner, Theme=w.entity())
    w.event("Negative_regulation", outer, ["Negation"] * negated, Theme=theme, Cause=cause)


def binding(w):
    first = w.entity()
    w.say(" ")
    trigger = w.say("binds")
    w.say(" to ")
    w.event("Binding", trigger, Theme=first, Theme2=w.entity())


def methylation(w):
    theme = w.entity()
    w.say(" is ")
    trigger = w.say("methylated")
    w.say(" on ")
    w.event(
        "Methylation",
        trigger,
        Theme=theme,
        Site=w.entity(f"lysine {w.random.randint(2, 40)}", "Entity", False),
    )


def nothing(w):
    w.say("We purified ")
    w.entity()
    w.say(
        w.random.choice(
            [" in a buffer that inhibits proteases", " on a resin that binds water", " from cells"]
        )
    )


def sometimes(verb, share):
    """A pattern that is an event only so often."""

    def pattern(w):
        theme = w.entity()
        w.say(" was ")
        trigger = w.say(verb)
        if w.random.random() < share:
            w.event("Gene_expression", trigger, Theme=theme)

    return pattern


def corpus(name, size, scope=None, patterns=(regulation, binding, methylation, nothing)):
    """Documents of four sentences, annotated only for the event types in ``scope``."""
    documents = []
    for number in range(size):
        w = Writer(f"{name}{number}", f"{name} {number}")
        for _ in range(4):
            w.random.choice(patterns)(w)
            w.say(". ")
        document = w.document
        document.events = [event for event in document.events if scope is None or event.type in scope]
        used = {id(argument.target) for event in document.events for argument in event.arguments}
        document.entities = [entity for entity in document.entities if entity.given or id(entity) in used]
        documents.append(document)
    return documents


def given(text, *names):
    """Every occurrence of the names, as Protein entities."""
    return [
        (i, i + len(name), "Protein") for name in names for i in range(len(text)) if text.startswith(name, i)
    ]


def show(target):
    """An event as a nested expression."""
    if isinstance(target, Entity):
        return target.text
    arguments = ", ".join(f"{argument.role}={show(argument.target)}" for argument in target.arguments)
    return f"{''.join(f'{m} ' for m in target.modifiers)}{target.type}({arguments})"
