"""Events as the rows of a table."""

from __future__ import annotations

from collections.abc import Iterable

from fastem.document import Document, base_role
from fastem.render.expressions import expression
from fastem.render.passages import passages


def rows(documents: Document | Iterable[Document]) -> list[dict[str, object]]:
    """One flat row for each event, as in ``pandas.DataFrame(fastem.rows(documents))``.

    Each role has a column, which joins its arguments with semicolons.
    """
    table = []
    for document in [documents] if isinstance(documents, Document) else documents:
        if not isinstance(document, Document):
            raise TypeError(f"expected documents, such as a model returns, not {type(document).__name__}")
        sentences = {id(event): p.text.strip() for p in passages(document) for event in p.events}
        for event in document.events:
            roles: dict[str, list[str]] = {}
            for argument in event.arguments:
                roles.setdefault(base_role(argument.role), []).append(expression(argument.target))
            row: dict[str, object] = {
                "document": document.id,
                "id": event.id,
                "type": event.type,
                "trigger": event.trigger.text,
                "start": event.trigger.start,
                "end": event.trigger.end,
                "modifiers": "; ".join(event.modifiers),
                "score": event.score,
                "sentence": sentences[id(event)],
            }
            row |= {f"{role} role" if role in row else role: "; ".join(all_) for role, all_ in roles.items()}
            table.append(row)
    return table
