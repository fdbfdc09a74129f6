from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fastem.errors import FastemError
from fastem.evaluation import Counts, Report, pool, randomisation_test

ROWS = st.builds(
    lambda right, wrong: Counts(4, right, right + wrong, right), st.integers(0, 4), st.integers(0, 3)
)


def report(rows, label="A", criteria="full"):
    return Report(criteria, False, {str(number): {label: row} for number, row in enumerate(rows)})


def gap(pairs):
    first, second = (sum(side, Counts()).f1 for side in zip(*pairs, strict=True))
    return abs(first - second)


@given(st.lists(st.tuples(ROWS, ROWS), min_size=1, max_size=6))
def test_p_is_near_the_exact_share_of_all_swaps(pairs):
    swaps = list(product(*[(pair, pair[::-1]) for pair in pairs]))
    exact = sum(gap(swap) >= gap(pairs) - 1e-9 for swap in swaps) / len(swaps)
    first, second = map(report, zip(*pairs, strict=True))
    result = randomisation_test(first, second)
    assert result.p_value == pytest.approx(exact, abs=0.025)
    assert result.difference == first.total.f1 - second.total.f1
    assert result.p_value == randomisation_test(second, first).p_value


def test_pooled_reports_are_tested_over_all_their_documents():
    good, bad = [Counts(2, 2, 2, 2)] * 20, [Counts(2, 1, 2, 1)] * 20
    first = pool({"x": report(good), "y": report(good, "B")})
    second = pool({"y": report(good, "B"), "x": report(bad)})
    assert len(first.documents) == 40
    assert randomisation_test(first, second, trials=999).p_value == 0.001
    assert randomisation_test(first, second, types={"B"}).p_value == 1


def test_unlike_reports_are_refused():
    one, core = report([Counts()]), report([Counts()], criteria="core")
    for other in (report([Counts()] * 2), core):
        with pytest.raises(FastemError, match="same documents by the same criteria"):
            randomisation_test(one, other)
    with pytest.raises(FastemError, match="same criteria"):
        pool({"x": one, "y": core})
    with pytest.raises(FastemError, match="at least one trial"):
        randomisation_test(one, one, trials=0)
