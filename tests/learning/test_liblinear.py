import ctypes

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from liblinear import liblinearutil
from scipy.sparse import csr_array, csr_matrix

from fastem.arrays import ints
from fastem.learning.liblinear import Problem, solve


def problems_for(seed, count):
    random = np.random.default_rng(seed)
    dense = (random.random((60, 15)) < 0.3) * random.random((60, 15))
    dense[:, -1] = 1
    subsets = [ints(np.sort(random.choice(60, 40, replace=False))) for _ in range(count)]
    return csr_array(dense), [Problem(rows, random.permutation(40) < 15) for rows in subsets]


@settings(max_examples=20)
@given(st.integers(0, 10_000))
def test_weights_equal_those_of_liblinears_own_interface(seed):
    matrix, problems = problems_for(seed, 2)
    for problem, weights in zip(problems, solve(matrix, problems, 2.0, 0.1, 1), strict=True):
        ctypes.CDLL(None).srand(1)
        labels = np.where(problem.positive, 1, -1)
        model = liblinearutil.train(labels, csr_matrix(matrix[problem.rows]), "-s 1 -c 2 -e 0.1 -q")
        assert np.array_equal(weights, np.float32(model.get_decfun(model.get_labels().index(1))[0]))


def test_workers_change_nothing():
    matrix, problems = problems_for(0, 5)
    assert np.array_equal(list(solve(matrix, problems, 1, 0.1, 1)), list(solve(matrix, problems, 1, 0.1, 2)))


def test_a_problem_with_one_label_or_none_scores_the_right_way(capfd):
    matrix, rows = problems_for(0, 0)[0], ints(range(60))
    problems = [
        Problem(rows, np.zeros(60, bool)),
        Problem(rows, np.ones(60, bool)),
        Problem(rows[:0], np.ones(0, bool)),
    ]
    negative, positive, empty = solve(matrix, problems, 1, 0.1, 1)
    assert (matrix @ negative < 0).all()
    assert (matrix @ positive > 0).all()
    assert not empty.any()
    assert capfd.readouterr() == ("", "")
