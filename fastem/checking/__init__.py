"""Checking corpora before training: every fault, and all that a model would not learn."""

from fastem.checking.findings import Finding, Findings
from fastem.checking.run import check

__all__ = ["Finding", "Findings", "check"]
