import numpy as np
import pytest
from scipy.sparse import csr_array

from fastem._kernels.blocks import pack_blocks
from fastem._kernels.chain import Chain
from fastem._kernels.sheet import Reader
from fastem.arrays import ints
from fastem.corpora import Corpus
from fastem.entities.examples import Examples
from fastem.entities.members import Member
from fastem.entities.tags import spans
from fastem.recipes import read_recipe
from tests.entities import samples

TEMPLATES = ["this.word", "this.grams3", "left1.class", "token.shape", "after.key", "left1.key+this.key"]


@pytest.mark.parametrize("types", [1, 5, 70])
def test_packed_and_cached_weights_decode_as_the_dense_ones_do(syntax, types):
    sets = [
        Examples(
            [Corpus(name, samples.corpus(name, 4))], syntax.analyser, read_recipe("fastem.entities"), set()
        )
        for name in "ab"
    ]
    matrices = [Reader(TEMPLATES).matrix(examples.sheet) for examples in sets]
    hashes, random = np.unique(np.concatenate([m[0] for m in matrices])), np.random.default_rng(0)
    # Whole multiples of the step, so that packing rounds nothing.
    weights = random.integers(-127, 128, (len(hashes), types + 1, 4)).astype(np.float32) / 64
    weights[random.random(weights.shape[:2]) < 0.6] = 0
    weights[0, 0, 0] = 127 / 64
    features, numbers = np.nonzero(weights.any(axis=2))
    transitions = random.normal(size=(types + 1, 4)).astype(np.float32)
    packed = pack_blocks(hashes[features], ints(numbers), weights[features, numbers])
    member = Member(
        {"kind": "crf", "templates": TEMPLATES, "transitions": transitions, **packed}, 4 * types + 4
    )
    singles = 0
    for examples, (own, columns, starts) in zip(sets, matrices, strict=True):
        units, probabilities = examples.units, np.zeros(len(examples.units), np.float32)
        tags = member.tag(examples.sheet, units, units.every_sentence, probabilities)
        sums = csr_array((np.ones(len(columns)), columns, starts)) @ weights[
            hashes.searchsorted(own)
        ].reshape(len(own), -1)
        scores = (sums + np.tile(sums[:, :4], types + 1)).astype(np.float32)
        scores[:, :4] = 0
        solved = [
            Chain(transitions).solve(part, np.ones(part.shape, np.uint8))
            for part in np.split(scores, units.sentences[1:-1])
        ]
        assert tags.tolist() == [tag for result in solved for tag in result[0]]
        firsts, ends = spans(tags)
        alone = firsts[ends - firsts == 1]
        marginals = np.concatenate([result[2] for result in solved])
        assert probabilities[alone] == pytest.approx(marginals[alone, tags[alone]], abs=1e-4)
        singles += len(alone)
    assert singles
