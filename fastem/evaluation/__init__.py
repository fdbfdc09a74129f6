"""Scoring predictions as the BioNLP shared tasks do, comparing scores, and describing corpora."""

from fastem.evaluation.pooling import isolated_and_overlapping, pool
from fastem.evaluation.report import Counts, Report
from fastem.evaluation.scope import Scope
from fastem.evaluation.scorer import CRITERIA, evaluate
from fastem.evaluation.significance import TRIALS, Comparison, randomisation_test
from fastem.evaluation.statistics import CorpusCounts, Statistics

__all__ = [
    "CRITERIA",
    "TRIALS",
    "Comparison",
    "CorpusCounts",
    "Counts",
    "Report",
    "Scope",
    "Statistics",
    "evaluate",
    "isolated_and_overlapping",
    "pool",
    "randomisation_test",
]
