"""A population of 10,000 authors, a biased classifier, and sample after sample of coders' answers."""

from dataclasses import dataclass

import numpy as np

from stancegraph import metrics
from stancegraph.validation.draws import draw

# The share of all authors in each cell. Rows are pro, anti and neutral; columns are pro, anti and undecided.
CLASSIFIERS = {
    "takes many of one side for the other": [[0.50, 0.02, 0.03], [0.14, 0.16, 0.05], [0.04, 0.01, 0.05]],
    "leaves one side undecided": [[0.20, 0.01, 0.29], [0.01, 0.37, 0.02], [0.01, 0.02, 0.07]],
    "inflates a small side": [[0.06, 0.01, 0.01], [0.12, 0.62, 0.08], [0.02, 0.04, 0.04]],
}


@dataclass(frozen=True)
class Coverage:
    covered: float
    """Over all three answers."""
    corrected_error: float
    naive_error: float
    """Both of the first side's share."""


def coverage(rates, size, samples):
    cells = np.repeat(np.arange(9), np.round(np.ravel(rates) * 10_000).astype(int))
    truth, stance = np.divmod(cells, 3)
    true_shares, populations = np.bincount(truth) / len(truth), np.bincount(stance).astype(float)
    results = []
    for seed in range(samples):
        drawn = draw(stance, size, seed)
        counts = metrics.confusion(stance[drawn], truth[drawn], 3)[:, :-1]
        results.append(metrics.stratified_shares(counts, populations))
    estimate, low, high = np.moveaxis(results, 2, 0)
    covered = np.mean((low <= true_shares) & (true_shares <= high))
    return Coverage(covered, estimate[:, 0].mean() - true_shares[0], np.mean(stance == 0) - true_shares[0])
