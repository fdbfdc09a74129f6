import itertools

import numpy as np
import pycrfsuite
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import logsumexp

from fastem._kernels.chain import Chain
from fastem.entities.tags import BEGIN, END, INSIDE, SINGLE
from tests.entities.samples import well_formed

PAIR, LEAVE, ENTER = range(3)
seeds = st.integers(0, 10**6)


def lattice(seed, size, types, spread=2):
    random = np.random.default_rng(seed)
    scores = random.normal(0, spread, (size, 4 * types + 4)).astype(np.float32)
    return scores, random.normal(0, 1, (types + 1, 4)).astype(np.float32)


def solve(scores, transitions, allowed=None):
    return Chain(transitions).solve(scores, np.ones(scores.shape, np.uint8) if allowed is None else allowed)


def transition(weights, last, tag):
    if last and last % 4 == BEGIN and tag == last + END:
        return weights[last // 4, PAIR]
    return weights[last // 4, LEAVE] + weights[tag // 4, ENTER] if last % 4 >= END and tag else 0


def paths(scores, weights):
    """Every well-formed path, with its score."""
    size, lanes = scores.shape
    return {
        path: sum(float(scores[unit, tag]) for unit, tag in enumerate(path))
        + sum(float(transition(weights, *pair)) for pair in itertools.pairwise(path))
        for path in itertools.product([0, *range(4, lanes)], repeat=size)
        if well_formed(path)
    }


@given(seeds, st.integers(1, 4), st.integers(1, 2))
def test_viterbi_finds_the_best_well_formed_path(seed, size, types):
    scores, weights = lattice(seed, size, types)
    every = paths(scores, weights)
    assert every[tuple(solve(scores, weights)[0])] == pytest.approx(max(every.values()), abs=1e-4)


@given(seeds, st.integers(1, 4), st.integers(1, 2))
def test_the_mass_and_marginals_are_those_of_the_allowed_paths(seed, size, types):
    scores, weights = lattice(seed, size, types)
    every, random = paths(scores, weights), np.random.default_rng(seed)
    allowed = (random.random(scores.shape) < 0.6).astype(np.uint8)
    allowed[range(size), list(every)[random.integers(len(every))]] = 1
    kept = {path: score for path, score in every.items() if allowed[range(size), path].all()}
    total, expected = logsumexp(list(kept.values())), np.zeros(scores.shape)
    for path, score in kept.items():
        expected[range(size), path] += np.exp(score - total)
    _, mass, marginals, _ = solve(scores, weights, allowed)
    assert mass == pytest.approx(total, abs=1e-3)
    assert marginals == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("share", [1.0, 0.7])
def test_both_gradients_agree_with_finite_differences(share):
    scores, weights = lattice(5, 7, 3, spread=1)
    allowed = (np.random.default_rng(1).random(scores.shape) < share).astype(np.uint8)
    allowed[:, 0] = 1
    for values, gradient in zip((scores, weights), solve(scores, weights, allowed)[2:], strict=True):
        numerical = np.zeros(values.shape)
        for cell in np.ndindex(values.shape):
            original = values[cell]
            for sign in (1, -1):
                values[cell] = original + sign * 0.05
                numerical[cell] += sign * solve(scores, weights, allowed)[1] / 0.1
            values[cell] = original
        assert gradient.max() > 0.1
        assert gradient == pytest.approx(numerical, abs=2e-3)


def test_a_long_sentence_with_extreme_scores_neither_overflows_nor_vanishes():
    scores, weights = lattice(0, 4096, 25, spread=30)
    tags, mass, marginals, _ = solve(scores, weights)
    assert well_formed(tags) and np.isfinite(mass)
    assert marginals.sum(axis=1) == pytest.approx(1, abs=1e-3)


def test_the_kernel_agrees_with_crfsuite_on_crfsuites_own_model(tmp_path):
    """crfsuite has a free weight for each pair of tags, which with one type maps onto ours.

    The part of a transition that depends on one side alone moves into that tag's score. crfsuite gives
    ill-formed paths some mass, so probabilities are compared as ratios between well-formed paths.
    """
    b, i, e, s = (4 + position for position in (BEGIN, INSIDE, END, SINGLE))
    random = np.random.default_rng(0)
    trainer = pycrfsuite.Trainer("lbfgs", {"c2": 1.0}, verbose=False)
    # Each end tag is followed by one tag only, which leaves no more freedom than the kernel has.
    for _ in range(200):
        pieces = [[0], [s, 0], [b, e, 0], [b, i, e, 0], [b, i, i, e, 0]]
        tags = [0, *(tag for piece in random.integers(5, size=4) for tag in pieces[piece])]
        trainer.append([[f"w{tag + random.integers(3)}"] for tag in tags], list(map(str, tags)))
    trainer.train(str(tmp_path / "model"))
    tagger = pycrfsuite.Tagger()
    tagger.open(str(tmp_path / "model"))
    model = tagger.info()

    def t(last, tag):
        return model.transitions.get((str(last), str(tag)), 0.0)

    # A path from outside to outside scores t(0, 0) a step, plus what each of its entities adds.
    shift = {0: 0, s: t(0, s) + t(s, 0) - 2 * t(0, 0), i: t(i, i) - t(0, 0)}
    shift |= {b: t(0, b) + t(b, i) - t(i, i) - t(0, 0), e: t(i, e) + t(e, 0) - 2 * t(0, 0)}
    weights = np.zeros((2, 4), np.float32)
    weights[1, PAIR] = t(b, e) - t(b, i) - t(i, e) + t(i, i)
    weights[1, LEAVE] = -60  # no adjacent entities
    found = set()
    for _ in range(12):
        words = [f"w{word}" for word in random.choice([0, 1, 4, 5, 6, 7, 8, 9], 5)]
        scores = np.zeros((7, 8), np.float32)
        scores[[0, -1], 1:] = -60
        for unit, word in enumerate(words, 1):
            for tag, extra in shift.items():
                scores[unit, tag] = model.state_features.get((word, str(tag)), 0.0) + extra
        tagger.set([[], *([word] for word in words), []])
        theirs = {
            (0, *path, 0): tagger.probability(list(map(str, (0, *path, 0))))
            for path in itertools.product(shift, repeat=5)
            if well_formed(path) and not any(x in (e, s) and y for x, y in itertools.pairwise(path))
        }
        expected = np.zeros(scores.shape)
        for path, probability in theirs.items():
            expected[range(7), path] += probability / sum(theirs.values())
        tags, _, marginals, _ = solve(scores, weights)
        assert tuple(tags) == max(theirs, key=theirs.get)
        assert marginals == pytest.approx(expected, abs=1e-4)
        found.update(tags.tolist())
    assert found == set(shift)


def test_wrong_shapes_are_refused():
    scores, weights = lattice(0, 3, 2)
    with pytest.raises(ValueError, match="transition"):
        Chain(weights[:1])
    with pytest.raises(ValueError, match="scores"):
        solve(scores[:, :8].copy(), weights)
