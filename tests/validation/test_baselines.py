import numpy as np
import pytest
from scipy.sparse import csr_array

from stancegraph.validation import baselines

TRUTH = np.arange(300) % 3
LABELS = np.where(np.arange(300) < 90, TRUTH, -1)


@pytest.fixture(params=["mlp", "linear_svm", "fast_text"])
def method(request, tmp_path):
    """Each user retweets their own side's ten accounts. The first and the last have nothing."""
    counts = np.random.default_rng(0).integers(1, 3, (300, 30)) * (np.arange(30) % 3 == TRUTH[:, None])
    counts[[0, -1]] = 0
    features = counts.astype(np.float32) if request.param == "mlp" else csr_array(counts.astype(np.float32))
    more = [tmp_path] if request.param == "fast_text" else []
    return lambda labels: getattr(baselines, request.param)(features, labels, 0, *more)


def test_it_learns_the_sides_and_passes_over_users_with_no_features(method):
    assert method(LABELS).tolist() == [-1, *TRUTH[1:-1], -1]


def test_it_predicts_nothing_from_one_side(method):
    assert set(method(np.where(LABELS == 1, 1, -1))) == {-1}


def test_random_guesses_follow_the_labels_shares():
    assert baselines.weighted_random(np.array([0, 0, 0, 1] + [-1] * 9996), 0).mean() == pytest.approx(0.25, abs=0.02)


def test_few_labels_are_shared_among_the_sides():
    kept = baselines.few(LABELS, 30, 0)
    assert np.bincount(kept[kept >= 0]).tolist() == [10, 10, 10]
    assert all((kept == LABELS) | (kept < 0))
