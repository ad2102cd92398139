import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.special import softmax

from stancegraph.features.vectors import one_hot, unit_rows
from stancegraph.model.belief_propagation import neighbour_logits
from stancegraph.model.coordination import find_rings, first_duplicates
from stancegraph.model.lifts import Lifts
from stancegraph.model.naive_bayes import NaiveBayes
from stancegraph.model.sample import Sample


def two_vocabularies(users):
    """Odd and even users each favour half of the terms."""
    sides = np.arange(users) % 2
    chances = np.where(np.arange(80) % 2 == sides[:, None], 0.2, 0.04)
    return csr_array(np.random.default_rng(0).random(chances.shape) < chances, dtype=np.float32), sides


def test_a_users_own_label_is_left_out_of_their_lift():
    terms, sides = two_vocabularies(400)
    model, flipped = NaiveBayes([terms]), np.where(np.arange(400) == 0, 1, sides)

    own, after = (model.lifts(one_hot(labels, 2))[0] for labels in (sides, flipped))
    in_sample = (model.lifts_of([terms], one_hot(labels, 2))[0] for labels in (sides, flipped))

    assert np.abs(own - after).max() < np.abs(np.subtract(*in_sample)).max() / 4


def test_users_outside_the_sample_are_scored_as_well_as_those_in_it(monkeypatch):
    monkeypatch.setattr("stancegraph.model.sample.MAX_AUTHORS", 500)
    terms, sides = two_vocabularies(3000)
    labels = np.where(np.arange(3000) < 40, sides, -1)
    sample = Sample.draw(np.ones(3000, bool), labels, np.arange(3000), terms.nnz, 0)

    lifts = Lifts(lambda users: [terms[users]], sample, labels, 0).of_sides

    assert sample.weights.sum() == 500
    assert np.all(sample.row_of[:40] >= 0)
    is_right, is_in = lifts.argmax(axis=1) == sides, sample.row_of >= 0
    assert min(is_right[is_in].mean(), is_right[~is_in].mean()) > 0.95
    assert lifts[~is_in].std() == pytest.approx(lifts[is_in].std(), rel=0.1)


def test_duplicates_are_learnt_from_once_and_counted_each():
    rows, labels = csr_array(np.eye(3, dtype=np.float32)[[0, 1, 0, 0, 2]]), np.array([0, 1, 0, -1, -1])
    duplicate_of = first_duplicates([rows], labels)

    sample = Sample.draw(np.ones(5, bool), labels, duplicate_of, rows.nnz, 0)

    assert duplicate_of.tolist() == [0, 1, 0, 3, 4]
    assert (sample.users.tolist(), sample.weights.tolist()) == ([0, 1, 3, 4], [2, 1, 1, 1])


@pytest.mark.parametrize(
    ("retweeted", "alike", "ring_size"),
    [([], 30, 30), ([199], 30, 0), ([0], 30, 0), ([], 200, 0)],
    ids=["copied posts", "an audience", "an audience with its author", "every side"],
)
def test_only_accounts_that_write_alike_where_others_do_not_are_a_ring(retweeted, alike, ring_size):
    terms, labels = two_vocabularies(200)[0].toarray(), np.repeat([0, 1], 100)
    terms[:alike] = np.arange(80) // 4 == labels[:alike, None]
    retweets = np.zeros((200, 200))
    retweets[1:30, retweeted] = 3

    rings = find_rings(unit_rows(csr_array(terms)), np.full(200, 3), csr_array(retweets), labels)

    assert np.flatnonzero(rings >= 0).tolist() == list(range(ring_size))


@pytest.mark.parametrize(("loyalty", "least", "most"), [(0.95, 0.95, 1), (0.5, 0.45, 0.55)])
def test_a_network_speaks_only_if_it_follows_the_sides(loyalty, least, most):
    random, users = np.random.default_rng(0), 2000
    side, start = np.arange(users) % 2, np.repeat(np.arange(users), 4)
    end = 2 * random.integers(users // 2, size=len(start)) + (side[start] ^ (random.random(len(start)) > loyalty))
    ties = csr_array((np.ones(len(start)), (start, end)), shape=(users, users))
    priors = 0.2 * (np.eye(2)[side] + random.normal(size=(users, 2)))

    logits = neighbour_logits(priors, (ties + ties.T).tocsr(), np.ones(users, bool))

    assert least < softmax(2 * logits, axis=1)[np.arange(users), side].mean() < most
