"""The layout of a model in format 1, whose manifest has no checksum that would show an alteration.

A layout is a type, ``[layout]`` for a list, ``{str: layout}`` for a mapping, a dictionary of required keys
(or optional ones, which end in ``?``), a test that the value must pass, or a tuple of layouts that all hold.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np


def check(value: Any, layout: Any, place: str = "") -> None:
    """Raise a ValueError that names the first value that departs from a layout."""
    if isinstance(layout, tuple):
        for each in layout:
            check(value, each, place)
    elif isinstance(layout, list):
        check(value, list, place)
        if layout == [str] and set(map(type, value)) <= {str}:  # most of a manifest
            return
        for number, item in enumerate(value):
            check(item, layout[0], f"{place}.{number}")
    elif isinstance(layout, dict):
        check(value, dict, place)
        for key, own in (dict.fromkeys(value, layout[str]) if str in layout else layout).items():
            name = key if str in layout else key.removesuffix("?")
            if name in value:
                check(value[name], own, f"{place}.{name}")
            elif name == key:
                raise ValueError(f"{place}.{name} is missing"[1:])
    elif not (type(value) is layout if isinstance(layout, type) else layout(value)):
        raise ValueError(f"{place} has a value that does not fit"[1:])


def _array(dtype: str, dimensions: int = 1) -> Callable[[Any], bool]:
    return lambda value: isinstance(value, np.ndarray) and (value.dtype, value.ndim) == (dtype, dimensions)


def _number(value: Any) -> bool:
    return type(value) in (int, float) and -1e6 < value < 1e6


def _labels_fit_schema(extractor: Any) -> bool:
    schema = extractor["schema"]
    return {name: stored["labels"] for name, stored in extractor["detectors"].items()} == {
        "trigger": [*schema["spans"], *schema["events"]],
        "argument": sorted({role for _, role, _ in schema["links"]}),
        "structure": sorted({schema["groups"].get(name, name) for name in schema["events"]}),
        "hedge": schema["modifiers"],
    }


def _extractors_fit_domains(events: Any) -> bool:
    domains = len(events.get("domains", ()))
    wanted = domains if domains and events["method"] != "easyadapt" else 1
    return len(events["extractors"]) == wanted


def _rows_are_whole(lexicon: Any) -> bool:
    entries, bounds, lines = lexicon["entries"], lexicon["bounds"], lexicon["lines"]
    lines.tobytes().decode()
    tabs = np.flatnonzero(lines == ord("\t"))
    return bool(
        (entries[0], entries[-1], bounds[0], bounds[-1]) == (0, len(bounds) - 1, 0, len(lines))
        and (np.diff(entries) >= 0).all()
        and (np.diff(tabs.searchsorted(bounds)) >= 2).all()
        and (lines[bounds[:-1]] >> 6 != 2).all()  # no row starts within a character
    )


_HASHES, _WORDS, _INTS = _array("uint64"), _array("uint32"), _array("int32")
_CORPORA = [{"name": str, "documents": int, "licence": lambda value: isinstance(value, str | None)}]
_LINEAR = {"templates": [str], "weights": _array("int8", 2)}
_SYNTAX = {
    "analyser": lambda name: name in ("builtin", "spacy"),
    "tags?": [str],
    "labels?": [str],
    "tagger?": _LINEAR,
    "parser?": _LINEAR,
    "labeller?": _LINEAR,
    "chunker?": {"tags": [str], **_LINEAR},
}
_PHRASES = {"keys": _HASHES, "classes": _array("uint8")}
_MEMBER = {
    "name": str,
    "kind": lambda kind: kind in ("crf", "svm"),
    "templates": [str],
    "step": _number,
    "contests?": _array("int32", 2),
    "transitions?": _array("float32", 2),
}
_LAYER = {
    "types": [str],
    "words": dict.fromkeys(("StopWord", "GreekLetter", "content"), _HASHES),
    "lists": {"words": _HASHES, "table": _array("uint8", 2), "name": _PHRASES, "heads": _PHRASES},
    "members": ([_MEMBER], len),
    "weights?": _array("float32", 2),
}
_DICTIONARY = ({"keys": _HASHES, "classes": _HASHES}, lambda own: len(own["keys"]) == len(own["classes"]))
_SHARES = ("trigger_weight", "argument_weight", "trigger_doubt", "argument_doubt", "target_doubt")
_EXTRACTOR = {
    "schema": {
        **{name: [str] for name in ("entities", "spans", "modifiers")},
        **{name: [[str]] for name in ("rivals", "companions", "links")},
        "events": {str: int},
        "groups": {str: str},
        # Loading enumerates every subset of a structure.
        "structures": {str: [([str], lambda slots: len(slots) <= 8)]},
    },
    "settings": {
        **dict.fromkeys(("likely", "narrow", *_SHARES), _number),
        "longest_path": (int, _number),
        "thresholds": dict.fromkeys(("trigger", "argument", "structure", "hedge"), _number),
    },
    "triggers": (_DICTIONARY, {"families": _DICTIONARY, "alone": _HASHES, "phrases": _HASHES}),
    "cues": _DICTIONARY,
    "detectors": {str: {"templates": {str: [str]}, "buckets": _WORDS, "entries": _WORDS, "step": _number}},
}
_EVENTS = {
    "method": str,
    "corpora": _CORPORA,
    "entity_names": {str: str},
    "domains?": [str],
    "extractors": [(_EXTRACTOR, _labels_fit_schema)],
    "advisers?": [(_EXTRACTOR, _labels_fit_schema)],
}
LAYOUT = {
    "syntax": _SYNTAX,
    "entities?": {"syntax?": _SYNTAX, "corpora": _CORPORA, "layers": ([_LAYER], len)},
    "lexicon?": ({"entries": _INTS, "bounds": _INTS, "lines": _array("uint8")}, _rows_are_whole),
    "events?": (_EVENTS, _extractors_fit_domains),
}
