import numpy as np
import pytest
import torch
from scipy.sparse import csr_array
from scipy.special import softmax
from torch_geometric.data import Data

from stancegraph.gnn import beliefs, calibration
from stancegraph.gnn.neighbourhood import STRONGEST_TIES, Neighbourhoods
from stancegraph.gnn.training import Trainer
from stancegraph.labels.folds import assign_folds, cross_fit

CPU = torch.device("cpu")


@pytest.mark.parametrize("model", ["sage", "gat", "gin"])
def test_each_network_can_learn_a_side_from_sentiment_alone(model):
    """Everyone addresses the same two leaders equally often, warmly to their own and coldly to the other."""
    users = np.arange(2, 202)
    labels = np.concatenate([[-1, -1], users % 2])
    leaders, listeners = np.repeat([0, 1], len(users)), np.tile(users, 2)
    x = torch.zeros(len(labels), 2)
    x[:2] = 3 * torch.eye(2)

    def accuracy(warmth):
        sentiment = np.where(leaders == labels[listeners], warmth, -warmth)
        edge_attr = torch.tensor(np.column_stack([np.ones(len(leaders)), sentiment]), dtype=torch.float32)
        data = Data(x, torch.tensor(np.stack([leaders, listeners])), edge_attr, sides=["a", "b"])
        order = np.arange(len(labels))
        scores = Trainer(data, model, 0, CPU).scores(
            labels, (order >= 2) & (order < 100), (order >= 100) & (order < 130)
        )
        return np.mean(scores[130:].argmax(axis=1) == labels[130:])

    assert accuracy(0.9) == 1
    assert accuracy(0.0) == 0.5


def test_a_user_hears_only_their_strongest_ties():
    others = torch.arange(1, 31)
    edge_attr = torch.stack([others.float(), torch.zeros(30)], dim=1)
    data = Data(edge_index=torch.stack([others, others * 0]), edge_attr=edge_attr, num_nodes=31)
    block = Neighbourhoods(data, 0, CPU).block(np.array([0]))
    assert set(block.nodes[block.edge_index[0]]) == set(range(31 - STRONGEST_TIES, 31))


def test_no_user_is_scored_by_a_model_that_knew_their_label():
    labels = np.array([0, 0, 0, 1, 1, 1, 1, -1])

    def parrot(labels, train, _):
        return ((labels[:, None] == [0, 1]) & train[:, None]).astype(np.float32)

    assert not cross_fit(parrot, labels, assign_folds(labels, 0)).any()


def test_calibration_recovers_a_known_sharpness_and_known_shares():
    random = np.random.default_rng(0)
    sides = (random.random(20_000) < 0.2).astype(int)
    log_odds = 2 * random.normal(2 * sides - 1)  # exact for unit normals at -1 and 1
    scores = np.column_stack([-log_odds, log_odds]) / 2
    assert calibration.sharpness(scores / 3, sides) == pytest.approx(3, rel=0.05)
    assert calibration.side_shares(scores) == pytest.approx([0.8, 0.2], abs=0.01)


@pytest.mark.parametrize(("loyalty", "least", "most"), [(0.95, 0.95, 1), (0.5, 0.45, 0.55)])
def test_a_network_speaks_only_if_it_follows_the_sides(loyalty, least, most):
    random, users = np.random.default_rng(0), 2000
    side, start = np.arange(users) % 2, np.repeat(np.arange(users), 4)
    end = 2 * random.integers(users // 2, size=len(start)) + (side[start] ^ (random.random(len(start)) > loyalty))
    ties = csr_array((np.ones(len(start)), (start, end)), shape=(users, users))
    hints = 0.2 * (np.eye(2)[side] + random.normal(size=(users, 2)))

    heard = beliefs.network_scores(hints, (ties + ties.T).tocsr(), np.ones(users, bool))

    assert least < softmax(2 * heard, axis=1)[np.arange(users), side].mean() < most
