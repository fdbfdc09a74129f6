"""How hard to fuzz: a quick seeded run, or FASTEM_FUZZ fresh examples for each test."""

import os

from hypothesis import HealthCheck, settings


def fuzzed(quick):
    long = int(os.environ.get("FASTEM_FUZZ", 0))
    return settings(
        max_examples=long or quick,
        derandomize=not long,
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
    )
