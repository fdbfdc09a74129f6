"""Fast extraction of entities and nested events from biomedical text."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from fastem.document import Argument, Document, Entity, Event, Trigger
from fastem.errors import FastemError, FormatError, ModelError

if TYPE_CHECKING:
    from fastem.bulk import run_bulk
    from fastem.ceilings import measure_ceilings
    from fastem.checking import check
    from fastem.corpora.api import compare, evaluate, stats
    from fastem.formats import convert, read, write
    from fastem.model import Model, load
    from fastem.render.table import rows
    from fastem.training import train, train_ner, train_syntax
    from fastem.web import serve

__all__ = [
    "Argument",
    "Document",
    "Entity",
    "Event",
    "FastemError",
    "FormatError",
    "Model",
    "ModelError",
    "Trigger",
    "check",
    "compare",
    "convert",
    "evaluate",
    "load",
    "measure_ceilings",
    "read",
    "rows",
    "run_bulk",
    "serve",
    "stats",
    "train",
    "train_ner",
    "train_syntax",
    "write",
]

# Imported on first use, so that extraction never loads SciPy or liblinear, and reading never loads NumPy.
_HOMES = {
    "bulk": ("run_bulk",),
    "ceilings": ("measure_ceilings",),
    "checking": ("check",),
    "corpora.api": ("compare", "evaluate", "stats"),
    "formats": ("convert", "read", "write"),
    "model": ("Model", "load"),
    "render.table": ("rows",),
    "training": ("train", "train_ner", "train_syntax"),
    "web": ("serve",),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        for module, names in _HOMES.items():
            if name in names:
                globals()[name] = getattr(import_module(f"fastem.{module}"), name)
                return globals()[name]
        raise AttributeError(f"module 'fastem' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
