"""The bodies of requests and answers, for OpenAPI. They only describe: the formats' own parsers check."""

from __future__ import annotations

from typing import Any

Schema = dict[str, Any]

_STRING, _OFFSET = {"type": "string"}, {"type": "integer", "minimum": 0}
_SCORE = {"type": "number", "minimum": 0, "maximum": 1}
_SPAN: dict[str, Schema] = {"start": _OFFSET, "end": _OFFSET, "text": _STRING}


def _object(required: str, **properties: Schema) -> Schema:
    return {"type": "object", "required": required.split(), "properties": properties}


def _list(items: Schema) -> Schema:
    return {"type": "array", "items": items}


def _one_or_many(schema: Schema, **extra: object) -> Schema:
    return {"application/json": {"schema": {"oneOf": [schema, _list(schema)]}, **extra}}


_ENTITY = _object("start end type", id=_STRING, type=_STRING, **_SPAN, score=_SCORE)
_TRIPLE = {"type": "array", "prefixItems": [_OFFSET, _OFFSET, _STRING], "minItems": 3, "maxItems": 3}
_EVENT = _object(
    "type trigger",
    id=_STRING,
    type=_STRING,
    trigger=_object("start end", **_SPAN),
    arguments=_list(_object("role ref", role=_STRING, ref=_STRING)),
    modifiers=_list(_STRING),
    score=_SCORE,
)
_INPUT = _object("text", id=_STRING, text=_STRING, entities=_list({"oneOf": [_ENTITY, _TRIPLE]}))
_RECORD = _object(
    "text", id=_STRING, text=_STRING, entities=_list(_ENTITY), events=_list(_EVENT), warnings=_list(_STRING)
)
_FILES = _object("files", files=_list({"type": "string", "format": "binary"}))

TEXTS = _one_or_many(_INPUT, example={"text": "IL-4 inhibits phosphorylation of STAT1."})
RECORDS = _one_or_many(_RECORD)
FILES = {"multipart/form-data": {"schema": _FILES}}


def operation(body: Schema) -> Schema:
    """The arguments of a route that takes this body and answers with records."""
    refusal = {"application/json": {"schema": _object("detail", detail=_STRING)}}
    return {
        "openapi_extra": {"requestBody": {"required": True, "content": body}},
        "responses": {
            200: {"description": "The records, or a file in the format `to`.", "content": RECORDS},
            "4XX": {"description": "A bad request. `detail` names the cause.", "content": refusal},
        },
    }
