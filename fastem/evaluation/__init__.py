"""Scoring predictions against gold documents, as the BioNLP shared tasks do."""

from fastem.evaluation.report import Counts, Report
from fastem.evaluation.scorer import CRITERIA, evaluate

__all__ = ["CRITERIA", "Counts", "Report", "evaluate"]
