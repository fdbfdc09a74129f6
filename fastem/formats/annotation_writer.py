"""From a document to the annotation lines that standoff and brat share."""

from __future__ import annotations

from fastem.document import Document, Entity, Trigger
from fastem.formats.ids import Ids
from fastem.formats.source import BOM
from fastem.formats.spans import covered_text

_ONE_LINE = str.maketrans(dict.fromkeys("\t\n\r\v\f\x1c\x1d\x1e\x85\u2028\u2029", " "))


def text_file(document: Document) -> str:
    """The content of the ``.txt`` file. Reading drops one byte-order mark, so the text's own needs two."""
    return BOM + document.text if document.text.startswith(BOM) else document.text


def annotation_lines(document: Document, modifier_prefix: str) -> tuple[str, str]:
    """The lines of the given entities and their properties, and the lines of everything else."""
    ids = Ids(document, standoff=True)
    inputs: list[str] = []
    answers: list[str] = []
    words: set[str] = set()
    written: dict[str, list[str]] = {}

    def add_span(lines: list[str], name: str, label: str, span: Entity | Trigger) -> None:
        start, end = span.start, span.end
        if span.fragments or not 0 <= start <= end <= len(document.text):
            try:
                text = covered_text(document.text, span.fragments or [(start, end)], None)
            except ValueError as error:
                raise ids.error(str(error)) from None
            offsets = ";".join(f"{start} {end}" for start, end in span.fragments)
        else:
            text, offsets = document.text[start:end], f"{start} {end}"
        words.add(label)
        written[name] = lines
        lines.append(f"{name}\t{label} {offsets}\t{_one_line(text)}\n")

    def add_property(name: str, label: str, target: str, rest: str) -> None:
        target = ids.of_reference(target)
        words.add(label)
        written.get(target, answers).append(f"{name}\t{label} {target}{rest}\n")

    for entity in document.entities:
        add_span(inputs if entity.given else answers, ids.of(entity), entity.type, entity)
    triggered = list(zip(document.events, ids.name_triggers(), strict=True))
    for event, trigger_id in triggered:
        if trigger_id not in written:
            add_span(answers, trigger_id, event.type, event.trigger)
    for group in filter(None, document.equivalences):
        answers.append(f"*\tEquiv {' '.join(map(ids.of_reference, group))}\n")
    for event, trigger_id in triggered:
        line = f"{ids.of(event)}\t{event.type}:{trigger_id}"
        for argument in event.arguments:
            words.add(argument.role)
            line += f" {argument.role}:{ids.of_filler(argument.target)}"
        answers.append(line + "\n")
    for event in document.events:
        for modifier in event.modifiers:
            words.add(modifier)
            answers.append(f"{ids.free(modifier_prefix)}\t{modifier} {ids.of(event)}\n")
    for relation in document.relations:
        if not relation.arguments:
            raise ids.error(f"a {relation.type} relation has no arguments")
        words.add(relation.type)
        if any(role for role, _ in relation.arguments):
            words.update(role for role, _ in relation.arguments)
            name, members = ids.of(relation), [f"{r}:{ids.of_reference(t)}" for r, t in relation.arguments]
        else:
            name, members = "*", [ids.of_reference(target) for _, target in relation.arguments]
        answers.append(f"{name}\t{relation.type} {' '.join(members)}\n")
    for item in document.attributes:
        add_property(ids.of(item), item.type, item.target, f" {_one_line(item.value)}".rstrip())
    for link in document.normalisations:
        if not link.reference.strip():
            raise ids.error(f"a normalisation of {link.target} has no reference")
        rest = f" {_one_line(link.reference)}\t{_last_column(link.text)}"
        add_property(ids.of(link), link.type, link.target, rest)
    for note in document.notes:
        add_property(ids.of(note), note.type, note.target, f"\t{_last_column(note.text)}")
    for word in sorted(words):
        if word.split() != [word]:
            raise ids.error(f"a type or role in standoff or brat must be one word, not {word!r}")
    return "".join(inputs), "".join(answers)


def _one_line(text: str) -> str:
    return text if text.isprintable() else text.translate(_ONE_LINE)


def _last_column(text: str) -> str:
    """Free text at the end of a line, where a tab does no harm."""
    return "\t".join(map(_one_line, text.split("\t")))
