"""From a model's ``syntax`` part to its analyser."""

from fastem.errors import ModelError
from fastem.storage import Tree
from fastem.syntax.analyser import Analyser
from fastem.syntax.batch import RULES
from fastem.syntax.builtin import BuiltinAnalyser
from fastem.syntax.spacy_pipeline import SpacyAnalyser


def load_analyser(stored: Tree) -> Analyser:
    """The analyser that a model was trained on."""
    for rule, name in RULES.items():
        if stored[rule] != name:
            raise ModelError(f"the model's {rule} is {stored[rule]!r}; it needs a newer fastem")
    return SpacyAnalyser(stored) if stored["analyser"] == "spacy" else BuiltinAnalyser(stored)
