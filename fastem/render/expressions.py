"""An event as a nested expression, on one line."""

from __future__ import annotations

import re

from fastem.document import Entity, Event

MAX_EVENTS = 32
"""In one expression. Any more are named by their ids, as is an event inside itself."""

_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


def one_line(text: str) -> str:
    r"""Text that can neither break a line nor steer a terminal.

    >>> one_line("IL-4\n  binds\x1b")
    'IL-4 binds�'
    """
    return _UNPRINTABLE.sub("\ufffd", " ".join(text.split()))


def expression(target: Entity | Event) -> str:
    """An entity's text, or an event as ``[Modifier] Type:trigger(Role=argument, ...)``."""
    if isinstance(target, Entity):
        return one_line(target.text)
    left = MAX_EVENTS

    def spell(item: Entity | Event, above: tuple[int, ...]) -> str:
        nonlocal left
        if isinstance(item, Entity):
            return item.text
        if not left or id(item) in above:
            return f"<{item.id}>"
        left -= 1
        arguments = ", ".join(f"{a.role}={spell(a.target, (*above, id(item)))}" for a in item.arguments)
        modifiers = "".join(f"[{modifier}] " for modifier in item.modifiers)
        return f"{modifiers}{item.type}:{item.trigger.text}({arguments})"

    return one_line(spell(target, ()))
