"""The genetic search for the weights of the vote. A chromosome has a gene for each member and class."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from fastem._kernels.vote import tally, vote
from fastem.arrays import Floats, Ints, ints, offsets
from fastem.entities.tags import Gold
from fastem.entities.units import runs
from fastem.storage import Tree

Reals = NDArray[np.float64]


class Fitness:
    """The F of a weighted vote, averaged over the folds, from each member's out-of-fold tags.

    Where all members and the gold are outside entities, no weights can change the outcome. What lies between
    two such places is a pattern, and equal patterns are decided once.
    """

    def __init__(self, votes: Ints, gold: Gold, folds: Ints) -> None:
        rows = np.column_stack([votes, gold.allowed])
        edges = ints(np.flatnonzero(np.diff(rows.any(axis=1), prepend=False, append=False)))
        firsts, ends = edges[::2], edges[1::2]
        numbers: dict[bytes, int] = {}
        patterns = [
            numbers.setdefault(rows[a:b].tobytes(), len(numbers)) for a, b in zip(firsts, ends, strict=True)
        ]
        shown = np.unique(patterns, return_index=True)[1]
        sizes, units = (ends - firsts)[shown], runs(firsts[shown], ends[shown])
        counts = np.zeros((len(numbers), folds.max() + 1), np.int32)
        np.add.at(counts, (ints(patterns), folds[firsts]), 1)
        self._votes, self._bounds = ints(votes[units]), offsets(sizes)
        self._sets, self._allowed, self._counts = (
            gold.sets,
            gold.allowed[units],
            np.repeat(counts, sizes, axis=0),
        )
        self._gold = tally(gold.tags[units], self._sets, self._allowed, self._counts)[0]

    def __call__(self, weights: Floats) -> float:
        """Of the vote with a weight for each member and tag."""
        return self._score(vote(self._votes, weights, self._bounds)[0])

    def members(self) -> Reals:
        """Each member's own F."""
        return np.array([self._score(ints(tags)) for tags in self._votes.T])

    def _score(self, tags: Ints) -> float:
        predicted, right = tally(tags, self._sets, self._allowed, self._counts)
        used = self._gold > 0
        return float(np.mean(2 * right[used] / (predicted + self._gold)[used]))


def search(fitness: Callable[[Reals], float], genes: int, recipe: Tree) -> Reals:
    """The fittest chromosome seen in any generation."""
    random = np.random.RandomState(recipe["seed"])
    population = random.random_sample((recipe["population"], genes))
    elite, record = population[0], -np.inf
    for generation in range(recipe["generations"] + 1):
        scores = np.array([fitness(chromosome) for chromosome in population])
        if scores.max() > record:
            elite, record = population[scores.argmax()].copy(), scores.max()
        if generation < recipe["generations"]:
            population = breed(population, scores, random, recipe)
    return np.asarray(elite)


def adaptive(own: Reals, scores: Reals, constant: float) -> Reals:
    """Srinivas and Patnaik's probability: ``constant`` up to the mean fitness, falling to 0 at the highest.

    >>> adaptive(np.array([1.0, 2.0, 2.5, 3.0]), np.array([1.0, 3.0]), 0.5).tolist()
    [0.5, 0.5, 0.25, 0.0]
    """
    spread = scores.max() - scores.mean()
    return constant * (np.minimum((scores.max() - own) / spread, 1) if spread > 0 else np.ones_like(own))


def breed(population: Reals, scores: Reals, random: np.random.RandomState, recipe: Tree) -> Reals:
    """The next generation, by roulette selection, single-point crossover and Laplacian mutation."""
    size, genes = population.shape
    # All scores are close to each other, so a wheel of the scores themselves would select nothing.
    slices = scores - scores.min()
    chosen = random.choice(size, size, p=slices / slices.sum() if slices.any() else None)
    children, inherited = population[chosen], scores[chosen]
    pairs = size // 2
    first, second = children[:pairs], children[pairs : 2 * pairs]
    fitter = np.maximum(inherited[:pairs], inherited[pairs : 2 * pairs])
    crossed = random.random_sample(pairs) < adaptive(fitter, scores, recipe["crossover"])
    swapped = crossed[:, None] & (np.arange(genes) >= random.randint(1, genes, pairs)[:, None])
    first[swapped], second[swapped] = second[swapped], first[swapped]
    mutated = random.random_sample(children.shape) < adaptive(inherited, scores, recipe["mutation"])[:, None]
    return np.asarray(np.where(mutated, random.laplace(children, recipe["scale"]).clip(0, 1), children))
