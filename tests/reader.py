"""The model that reads plain text for the service's and the spaCy component's tests, and the screenshot."""

import re

import fastem
from fastem.inputs import prepare

_PROTEIN = re.compile(r"\b(?:IL-\d+|STAT\d|TRAF2|CD40|Bcl-2|JAK\d|SOCS3|gp130|p53|p300|Mdm2|Akt)\b")


class _LookingUp(fastem.Model):
    """Finds proteins by name where no entities are given."""

    def __call__(self, text, entities=None, **options):
        return next(self.pipe([prepare(text, entities)], **options))

    def __reduce__(self):
        return load, ()

    def pipe(self, texts, **options):
        return super().pipe(map(_with_proteins, map(prepare, texts)), **options)


def _with_proteins(document):
    if document.entities_given:
        return document
    return prepare(document, [(*match.span(), "Protein") for match in _PROTEIN.finditer(document.text)])


def load():
    return _LookingUp(fastem.load().parts)
