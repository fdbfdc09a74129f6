"""From the annotation lines that standoff and brat share to a document."""

from __future__ import annotations

from collections.abc import Callable

from fastem.document import (
    Argument,
    Attribute,
    Document,
    Entity,
    Event,
    Normalisation,
    Note,
    Relation,
    Trigger,
)
from fastem.errors import FormatError
from fastem.formats.source import BOM, Source, read_file
from fastem.formats.spans import Fragments, covered_text, excerpt, extent, likely_cause, other_countings

_Line = tuple[str, int, str, str, str]
"""The file, the line number and the three columns: id, body and free text."""

_SHAPES = {
    "T": "TYPE START END",
    "E": "TYPE:TRIGGER ROLE:ID ...",
    "R": "TYPE ROLE:ID ROLE:ID",
    "*": "TYPE ID ID ...",
    "M": "TYPE ID [VALUE]",
    "A": "TYPE ID [VALUE]",
    "N": "TYPE ID DATABASE:ENTRY",
    "#": "TYPE ID",
}
_ANSWER_KINDS = ("E", "R", "*")


class AnnotationParser:
    """Collects a document's annotation files, then resolves their references, which may point forwards.

    A thorough reading goes on past a bad line, and says nothing of the lines that merely depend on it.
    """

    def __init__(self, source: Source) -> None:
        self._source = source
        self._had_bom = False
        if source.path:
            text = read_file(source.path, source.encoding)
            self._had_bom, text = text.startswith(BOM), text.removeprefix(BOM)
        elif source.gold is not None:
            text = source.gold.text
        else:
            raise FormatError(min(source.companions.values()), None, "there is no .txt file beside it")
        self._document = Document(source.name, text)
        self._ids: set[str] = set()
        self._faulty: set[str] = set()
        self._spans: dict[str, Entity] = {}
        self._events: dict[str, Event] = {}
        self._triggers: dict[str, Trigger] = {}
        self._inputs: set[str] = set()
        """Spans that stay entities even when they trigger an event."""
        self._event_lines: list[_Line] = []
        self._other_lines: list[_Line] = []

    def borrow(self, entities: list[Entity]) -> None:
        """Take given entities from elsewhere, in place of a file of them."""
        self._spans.update((entity.id, entity) for entity in entities)
        self._ids.update(self._spans)
        self._inputs.update(self._spans)

    def add_file(self, path: str, given: bool | Callable[[str], bool]) -> None:
        """Read one file. ``given`` says whether its spans are given: all alike, or by their type."""
        content = read_file(path, self._source.encoding).removeprefix(BOM)
        if "\r" in content:
            content = content.replace("\r\n", "\n").replace("\r", "\n")
        ids, answers = self._ids, self._source.answers
        span_lines: list[_Line] = []
        unwanted = set()
        for number, line in enumerate(content.split("\n"), 1):
            line = line.lstrip()
            if not line:
                continue
            kind = line[0]
            name, tab, rest = line.partition("\t")
            body, _, text = rest.partition("\t")
            if not answers and kind in _ANSWER_KINDS:
                if kind == "E" and given is not True:
                    unwanted.update(body.partition(":")[2].split()[:1])
                continue
            name = name.rstrip()
            if kind not in _SHAPES:
                cause = f"{excerpt(line)} is no annotation: an id starts with one of {' '.join(_SHAPES)}"
                self._source.flag(FormatError(path, number, cause))
                continue
            if not tab or " " in name:
                self._source.flag(
                    FormatError(path, number, f"expected a tab after the id in {excerpt(line)}")
                )
                self._faulty.add(line.split()[0])
                continue
            if name in ids and kind != "*":
                self._source.flag(FormatError(path, number, f"the id {name} is used twice"))
                continue
            ids.add(name)
            if self._source.thorough:
                self._source.places[tuple(body.split()[1:]) if kind == "*" else name] = path, number
            lines = span_lines if kind == "T" else self._event_lines if kind == "E" else self._other_lines
            lines.append((path, number, name, body, text))
        if unwanted:
            span_lines = [line for line in span_lines if line[2] not in unwanted]
        for entity in self._locate(span_lines):
            entity.given = given if isinstance(given, bool) else given(entity.type)
            if answers or entity.given:
                self._spans[entity.id] = entity
        if given is True:
            self._inputs.update(self._spans)

    def finish(self, entities_given: bool) -> Document:
        document = self._document
        document.entities_given = entities_given
        entities = self._link_events() | self._inputs
        document.entities = [
            span for name, span in self._spans.items() if name not in self._triggers or name in entities
        ]
        targets = {*self._spans, *self._events, *(line[2] for line in self._other_lines if line[2][0] == "R")}
        for line in self._other_lines:
            if line[2][0] in "R*":
                self._add_relation(line, targets)
            else:
                self._add_property(line, targets)
        return document

    def _locate(self, lines: list[_Line]) -> list[Entity]:
        """The spans of one file, under the way of counting offsets that fits the most of them."""
        text = self._document.text
        spans, faults = _parse_spans(lines, text, None)
        recounted = False
        for counting in other_countings(text, self._had_bom) if faults else ():
            attempt = _parse_spans(lines, text, counting)
            if len(attempt[1]) < len(faults):
                (spans, faults), recounted = attempt, True
        for line, fault in faults:
            start = line[3].split()[1:2]
            if not recounted and start and start[0].isdecimal() and len(start[0]) < 10:
                cause = fault.cause + likely_cause(text, int(start[0]), line[4].strip())
                fault = FormatError(fault.path, fault.line, cause)
            self._flag(line, fault)
        return spans

    def _flag(self, line: _Line, fault: FormatError) -> None:
        self._faulty.add(line[2])
        self._source.flag(fault)

    def _dangling(self, line: _Line, target: str, wanted: str) -> None:
        if target not in self._faulty:
            cause = f"{line[2]} refers to {target!r}, but no {wanted} has that id"
            self._source.flag(FormatError(line[0], line[1], cause))
        self._faulty.add(line[2])

    def _link_events(self) -> set[str]:
        """Build the events, and return the ids that fill their arguments."""
        spans, events, triggers = self._spans, self._events, self._triggers
        pending = []
        for line in self._event_lines:
            words = line[3].split()
            event_type, _, trigger_id = words[0].rpartition(":") if words else ("", "", "")
            if not event_type or line[4].strip():
                self._flag(line, _malformed(line))
                continue
            arguments: list[Argument] = []
            pending.append((line, arguments, words[1:]))
            span = spans.get(trigger_id)
            if span is None:
                self._dangling(line, trigger_id, "text span")
                continue
            if span.type != event_type:
                cause = f"{line[2]} has the type {event_type}, but its trigger {span.id} has {span.type}"
                self._flag(line, FormatError(line[0], line[1], cause))
            trigger = triggers.get(trigger_id)
            if trigger is None:
                trigger = Trigger(span.start, span.end, span.text, trigger_id, span.fragments)
                triggers[trigger_id] = trigger
            events[line[2]] = Event(line[2], event_type, trigger, arguments)
        fillers = set()
        for line, arguments, words in pending:
            for word in words:
                role, _, name = word.rpartition(":")
                if not role:
                    self._flag(line, _malformed(line))
                    break
                if (target := spans.get(name) or events.get(name)) is None:
                    self._dangling(line, name, "entity or event")
                    continue
                fillers.add(name)
                arguments.append(Argument(role, target))
        self._document.events = [event for name, event in events.items() if name not in self._faulty]
        return fillers

    def _add_relation(self, line: _Line, targets: set[str]) -> None:
        name, words = line[2], line[3].split()
        symmetric = name[0] == "*"
        arguments = [word.rpartition(":")[::2] for word in words[1:]]
        if not arguments or any(bool(role) == symmetric for role, _ in arguments):
            self._flag(line, _malformed(line))
        elif missing := [target for _, target in arguments if target not in targets]:
            for target in missing:
                self._dangling(line, target, "annotation")
        elif symmetric and words[0] == "Equiv":
            self._document.equivalences.append(words[1:])
        else:
            self._document.relations.append(Relation("" if symmetric else name, words[0], arguments))

    def _add_property(self, line: _Line, targets: set[str]) -> None:
        _, _, name, body, text = line
        words = body.split(None, 2)
        value = words[2].rstrip() if len(words) == 3 else ""
        kind, text = name[0], text.rstrip()
        if len(words) < 2 or (not value if kind == "N" else value if kind == "#" else text):
            self._flag(line, _malformed(line))
            return
        label, target = words[:2]
        if target not in targets:
            if self._source.answers:
                self._dangling(line, target, "annotation")
        elif kind == "N":
            self._document.normalisations.append(Normalisation(name, label, target, value, text))
        elif kind == "#":
            self._document.notes.append(Note(name, label, target, text))
        elif value or target not in self._events:
            self._document.attributes.append(Attribute(name, label, target, value))
        else:
            self._events[target].modifiers.append(label)


def _parse_spans(
    lines: list[_Line], text: str, counting: Callable[[int], int] | None
) -> tuple[list[Entity], list[tuple[_Line, FormatError]]]:
    spans, faults = [], []
    for line in lines:
        path, number, name, body, stated = line
        words = body.split()
        try:
            if len(words) == 3 and counting is None:
                # Nearly every line is one span that matches exactly.
                start, end = int(words[1]), int(words[2])
                if 0 <= start < end <= len(text) and text[start:end] == stated:
                    spans.append(Entity(name, words[0], start, end, stated))
                    continue
            pairs = [part.split() for part in " ".join(words[1:]).split(";")]
            fragments: Fragments = [(int(start), int(end)) for start, end in pairs]
        except ValueError:
            faults.append((line, _malformed(line)))
            continue
        if counting is not None:
            fragments = [(counting(start), counting(end)) for start, end in fragments]
        try:
            found = covered_text(text, fragments, stated if stated.strip() else None)
        except ValueError as error:
            faults.append((line, FormatError(path, number, f"{name}: {error}")))
            continue
        start, end, parts = extent(fragments)
        spans.append(Entity(name, words[0], start, end, found, fragments=parts))
    return spans, faults


def _malformed(line: _Line) -> FormatError:
    path, number, name, body, text = line
    found = excerpt(f"{body}\t{text}".rstrip())
    return FormatError(path, number, f"expected '{_SHAPES[name[0]]}' after {name}, not {found}")
