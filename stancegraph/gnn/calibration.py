"""From scores to probabilities that can be believed."""

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax, softmax

from stancegraph.features.vectors import FloatArray, IntArray

SHARE_ROUNDS = 50


def sharpness(scores: FloatArray, labels: IntArray) -> float:
    """The factor on held-out scores that makes their labels most likely, with each side weighing the same.

    Guo et al. 2017 (temperature scaling). A penalty keeps it near 1 when there are few labels.
    """
    weights = len(labels) / len(np.unique(labels)) / np.bincount(labels)[labels]

    def cost(factor: float) -> float:
        likelihoods = log_softmax(factor * scores, axis=1)[np.arange(len(labels)), labels]
        return float(np.log(factor) ** 2 / 2 - weights @ likelihoods)

    return float(minimize_scalar(cost, bounds=(0.1, 10), method="bounded").x)


def side_shares(scores: FloatArray) -> FloatArray:
    """The sides' shares among users whose scores assume equal sides. Saerens et al. 2002.

    The labelled users cannot say: their shares only show which seeds were the popular ones.
    """
    sides, likelihoods = scores.shape[1], softmax(np.ascontiguousarray(scores.T), axis=0)
    shares = np.full(sides, 1 / sides, np.float32)
    for _ in range(SHARE_ROUNDS):
        shares = (shares * (likelihoods / (shares @ likelihoods)).sum(axis=1) + 1) / (len(scores) + sides)
    return shares
