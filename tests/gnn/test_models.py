import numpy as np
import pytest
import torch
from torch_geometric.data import Data

from stancegraph.gnn.neighbourhood import STRONGEST_TIES, Neighbourhoods
from stancegraph.gnn.training import Trainer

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
