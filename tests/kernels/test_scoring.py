import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from fastem._kernels.features import Features
from fastem._kernels.scoring import (
    NETWORK_LANES,
    Network,
    Rows,
    Scores,
    Weights,
    network_slots,
    pack_network,
    pack_weights,
)
from fastem._kernels.templates import Templates
from fastem.corpora import Config, Corpus
from fastem.events.detectors import PLACES, TriggerDetector
from fastem.events.training import Setup, Trainer
from fastem.recipes import read_recipe
from tests import toy


@pytest.fixture(scope="module")
def detector(bundled):
    setup = Setup(bundled.analyser.stored, read_recipe("fastem.events"), Config())
    context = Trainer([Corpus("toy", toy.corpus("a", 5))], setup).context
    return TriggerDetector(context, context.triggers.candidates(context.pieces))


def matrix_of(detector, groups, **options):
    rows = Rows()
    detector.describe(Features(Templates(groups, PLACES["trigger"]), rows, **options))
    return csr_array(rows.arrays()), rows.features()


@given(seed=st.integers(0, 1000), classes=st.integers(1, 70))
def test_scoring_equals_the_training_matrix_times_the_weights(detector, seed, classes):
    groups = [["word.stem", "word.stem+word.window"], ["word.grams", "nearest.labels"]]
    matrix, features = matrix_of(detector, groups)
    random = np.random.default_rng(seed)
    dense = random.normal(size=(len(features), classes)) * (random.random((len(features), classes)) < 0.3)
    columns, labels = np.nonzero(dense)
    buckets, entries, step = pack_weights(features[columns], labels, dense[columns, labels])
    sink = Scores(Weights(buckets, entries, classes, step))
    detector.describe(Features(Templates(groups, PLACES["trigger"]), sink))
    # Twelve check bits let a rare feature borrow another's weight.
    assert np.isclose(sink.matrix(), matrix @ (np.rint(dense / step) * step), atol=1e-3).mean() > 0.95


def test_a_template_gives_every_combination_of_its_atoms(detector):
    def sizes(template):
        return np.diff(matrix_of(detector, [[template]])[0].indptr) - 1  # less the bias

    assert (sizes("word.window") == 6).all()
    assert (sizes("word.stem+word.window+word.grams") == 6 * sizes("word.grams")).all()


def test_each_group_has_the_same_length(detector):
    matrix, _ = matrix_of(detector, [["word.stem"], ["word.ngrams"]])
    assert np.allclose(matrix.data[:6] ** 2, [1 / 2] + [1 / 10] * 5)


def test_easyadapt_adds_features_that_no_other_domain_shares(detector):
    plain = set(matrix_of(detector, [["word.stem"]])[1])
    first, second = (
        set(matrix_of(detector, [["word.stem"]], domains=np.full(len(detector.heads), domain, np.uint64))[1])
        for domain in (1, 2)
    )
    assert first & second == plain
    assert len(first) == 2 * len(plain)


@pytest.mark.parametrize("template", ["word.colour", "nowhere.stem", "+".join(["word.stem"] * 5)])
def test_a_bad_template_is_refused(template):
    with pytest.raises(ValueError, match="template"):
        Templates([[template]], PLACES["trigger"])


def test_inconsistent_weights_are_refused():
    buckets, entries, step = pack_weights(
        np.array([1, 2**63], np.uint64), np.array([0, 3]), np.array([1.0, -1.0])
    )
    for arguments in [(buckets, entries, 3), (buckets, entries[:1], 4), (buckets[:-1], entries, 4)]:
        with pytest.raises(ValueError, match="inconsistent"):
            Weights(*arguments, step)


@given(seed=st.integers(0, 1000), classes=st.integers(2, 70))
def test_a_network_scores_as_its_matrices_do(detector, seed, classes):
    groups = [["word.stem", "word.stem+word.window"], ["word.grams", "nearest.labels"]]
    matrix, features = matrix_of(detector, groups)
    random = np.random.default_rng(seed)
    rows, step = pack_network(features, random.normal(size=(len(features), NETWORK_LANES)), 18)
    outputs = random.normal(size=(NETWORK_LANES, classes)).astype(np.float32)
    own = rows[network_slots(features, 18)]
    hidden = np.maximum(matrix @ (own * step * (own[:, :1] == (features[:, None] >> 32).astype(np.int8))), 0)
    hidden[:, 0] = 1
    expected = hidden @ outputs
    lead = expected[:, :1] - expected[:, 1:].max(axis=1, keepdims=True)
    expected = (expected - expected[:, :1] + lead / 2) * np.where(lead > 1, 3, 1)

    buckets, entries, unit = pack_weights(features[:0], np.zeros(0, np.int32), np.zeros(0, np.float32))
    sink = Scores(Weights(buckets, entries, classes, unit), Network(rows, outputs, step, hopeless=1))
    detector.describe(Features(Templates(groups, PLACES["trigger"]), sink))
    assert np.allclose(sink.matrix(), expected, atol=1e-3)
