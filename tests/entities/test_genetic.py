from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fastem._kernels.vote import vote
from fastem.arrays import ints
from fastem.entities.genetic import Fitness, breed, search
from fastem.entities.tags import span_tags, spans
from fastem.recipes import read_recipe
from tests.entities.samples import well_formed

RECIPE = read_recipe("fastem.entities")["genetic"]
seeds = st.integers(0, 10**6)


def random_tags(random, size):
    """Well-formed tags of two types."""
    tags = []
    while len(tags) < size:
        length = random.integers(1, min(4, size - len(tags) + 1))
        tags += span_tags(random.integers(1, 3), length) if random.random() < 0.3 else [0] * length
    return tags


def gold_of(tags):
    return SimpleNamespace(tags=tags, allowed=tags, sets=np.eye(12, dtype=np.uint8))


def entities(tags):
    return {(first, end, tags[first] // 4) for first, end in zip(*spans(tags), strict=True)}


@given(seeds, st.integers(1, 30), st.integers(1, 7))
def test_a_vote_is_well_formed_and_uses_only_tags_that_members_gave(seed, size, members):
    random = np.random.default_rng(seed)
    votes = ints(np.column_stack([random_tags(random, size) for _ in range(members)]))
    tags, shares = vote(votes, random.random((members, 12), np.float32), ints([0, size]))
    assert well_formed(tags) and (votes == tags[:, None]).any(axis=1).all()
    assert ((shares >= 0) & (shares <= 1)).all()


def test_a_member_counts_by_its_weight_for_the_class_that_it_gives():
    votes, weights = ints([[7, 0, 0], [11, 0, 0]]), np.ones((3, 12), np.float32)
    weights[0, 7] = 3
    tags, shares = vote(votes, weights, ints([0, 2]))
    assert tags.tolist() == [7, 0] and shares.tolist() == pytest.approx([3 / 5, 2 / 3])


@given(seeds)
def test_counting_equal_patterns_together_gives_the_mean_f_of_the_folds(seed):
    random, size = np.random.default_rng(seed), 200
    tags = ints([[tag for _ in range(3) for tag in [*random_tags(random, size - 1), 0]] for _ in range(4)]).T
    votes, gold, folds = ints(tags[:, 1:]), ints(tags[:, 0]), ints(np.repeat(range(3), size))
    weights = random.random((3, 12), np.float32)
    voted, scores = vote(votes, weights, ints([0, 3 * size]))[0], []
    for fold in range(3):
        found, wanted = entities(voted[folds == fold]), entities(gold[folds == fold])
        scores.append(2 * len(found & wanted) / (len(found) + len(wanted)))
    assert Fitness(votes, gold_of(gold), folds)(weights) == pytest.approx(np.mean(scores))


def test_the_search_learns_whom_to_trust_for_each_class():
    gold = ints([7, 0, 11, 0] * 50)
    votes = ints(np.column_stack([gold * (gold == 7), gold * (gold == 11), gold * 0]))
    fitness = Fitness(votes, gold_of(gold), ints(np.arange(200) // 40))

    def score(genes):
        return fitness(genes.reshape(3, 12).astype(np.float32))

    assert fitness.members() == pytest.approx([2 / 3, 2 / 3, 0])
    assert score(np.ones(36)) == 0 and score(search(score, 36, RECIPE)) == 1


def test_the_search_is_seeded_improves_and_returns_the_best_ever_seen():
    seen = []

    def score(genes):
        seen.append(np.exp(-10 * np.square(genes - 0.3).sum()))
        return seen[-1]

    best = search(score, 12, RECIPE)
    assert len(seen) == 100 * 51 and max(seen) > 2 * max(seen[:100])
    assert max(seen) == score(best)
    assert (best == search(score, 12, RECIPE)).all()
    assert (best != search(score, 12, RECIPE | {"seed": 1})).any()


def test_selection_goes_by_the_lead_over_the_least_fit_and_the_fittest_does_not_mutate():
    population = np.repeat([[0.0], [0.4], [0.6]], 2000, axis=0) * np.ones(6)
    scores = np.repeat([0.70, 0.71, 0.73], 2000)
    children = breed(population, scores, np.random.RandomState(0), RECIPE | {"crossover": 0})
    fittest = (children == 0.6).all(axis=1)
    assert fittest.mean() == pytest.approx(0.75, abs=0.02)
    moves = np.abs(children[~fittest] - 0.4)
    assert (moves > 0).mean() == pytest.approx(0.5, abs=0.03)
    assert np.median(moves[moves > 0]) == pytest.approx(0.1 * np.log(2), abs=0.01)  # Laplace's


def test_crossover_swaps_tails_at_one_point():
    population = np.repeat([[0.0], [1.0]], 100, axis=0) * np.ones(8)
    children = breed(population, np.ones(200), np.random.RandomState(0), RECIPE | {"mutation": 0})
    assert set(np.abs(np.diff(children)).sum(axis=1)) == {0, 1}
    assert (np.ptp(children[:100] + children[100:], axis=1) == 0).all()
