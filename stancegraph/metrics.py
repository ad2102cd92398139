"""Scores of predicted sides against true ones. Sides are indexes, and -1 is no prediction."""

import numpy as np
from numpy.typing import NDArray

Counts = NDArray[np.float64]


def confusion(
    truth: NDArray[np.int64], predicted: NDArray[np.int64], sides: int, weights: Counts | None = None
) -> Counts:
    """True sides (rows) by predicted sides, with a last column for no prediction."""
    cells = truth * (sides + 1) + np.where(predicted < 0, sides, predicted)
    return np.bincount(cells, weights, sides * (sides + 1)).reshape(sides, sides + 1).astype(np.float64)


def precision_recall_f1(matrix: Counts) -> tuple[Counts, Counts, Counts]:
    """Each side's, from one `confusion` matrix or a stack of them. No prediction is a miss, and 0/0 is 0."""
    right = np.diagonal(matrix, axis1=-2, axis2=-1)
    true, predicted = matrix.sum(axis=-1), matrix.sum(axis=-2)[..., :-1]
    return _ratio(right, predicted), _ratio(right, true), _ratio(2 * right, true + predicted)


def _ratio(part: Counts, whole: Counts) -> Counts:
    return np.divide(part, whole, out=np.zeros_like(whole), where=whole > 0)
