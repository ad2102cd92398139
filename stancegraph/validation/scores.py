"""Predictions scored against reference labels, whoever gave those."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from stancegraph import metrics
from stancegraph.metrics import Counts, Indexes
from stancegraph.text import no_side

Interval = tuple[float, float]


@dataclass(frozen=True)
class SideScores:
    users: int
    precision: float
    recall: float
    f1: float
    f1_interval: Interval


@dataclass(frozen=True)
class Scores:
    """A missing prediction is a miss. Intervals are 95% bootstrap percentiles."""

    users: int
    macro_f1: float
    macro_f1_interval: Interval
    macro_precision: float
    macro_precision_interval: Interval
    macro_recall: float
    macro_recall_interval: Interval
    by_side: dict[str, SideScores]


@dataclass(frozen=True)
class Reference:
    """Some users and the sides that predictions are held against."""

    sides: Sequence[str]
    rows: Indexes
    truth: Indexes
    strata: Indexes
    weights: Counts
    """How many authors each stands for."""

    @classmethod
    def of(cls, sides: Sequence[str], labels: Indexes) -> Self:
        """Everyone who has a label, unweighted."""
        rows = np.flatnonzero(labels >= 0)
        return cls(sides, rows, labels[rows], np.zeros_like(rows), np.ones(len(rows)))

    def __len__(self) -> int:
        return len(self.rows)

    def among(self, users: np.ndarray) -> Self:
        """`users` is a mask over all the study's users."""
        kept = users[self.rows]
        return type(self)(self.sides, self.rows[kept], self.truth[kept], self.strata[kept], self.weights[kept])

    def confusion(self, predicted: Indexes) -> Counts:
        """`predicted` has every user's side, here and below."""
        return metrics.confusion(self.truth, predicted[self.rows], len(self.sides), self.weights)

    def counts(self, predicted: Indexes) -> dict[str, dict[str, int]]:
        """The confusion matrix by name, in users and unweighted."""
        matrix = metrics.confusion(self.truth, predicted[self.rows], len(self.sides)).astype(int).tolist()
        columns = [*self.sides, no_side(self.sides)]
        return {side: dict(zip(columns, row, strict=True)) for side, row in zip(self.sides, matrix, strict=True)}

    def accuracy_and_coverage(self, predicted: Indexes) -> tuple[float | None, float]:
        """The share that is right among those with a prediction, and the share that has one."""
        matrix = self.confusion(predicted)
        undecided, decided = matrix[:, -1].sum(), matrix[:, :-1].sum()
        return float(np.trace(matrix) / decided) if decided else None, float(decided / (decided + undecided))

    def score(self, predicted: Indexes, seed: int) -> Scores:
        matrix = self.confusion(predicted)
        resampled = metrics.resampled_confusions(
            self.truth, predicted[self.rows], len(self.sides), self.strata, self.weights, seed
        )
        each_side, side_f1s = np.array(metrics.precision_recall_f1(matrix)), metrics.precision_recall_f1(resampled)[2]
        by_side = {}
        for side, users in zip(*np.unique(self.truth, return_counts=True), strict=True):
            precision, recall, f1 = each_side[:, side].tolist()
            drawn = resampled[:, side].any(axis=1)
            by_side[self.sides[side]] = SideScores(int(users), precision, recall, f1, _interval(side_f1s[drawn, side]))
        (precision, recall, f1), (precisions, recalls, f1s) = metrics.macro(matrix).tolist(), metrics.macro(resampled)
        return Scores(
            len(self), f1, _interval(f1s), precision, _interval(precisions), recall, _interval(recalls), by_side
        )


def indexes(names: pl.Series, sides: Sequence[str]) -> Indexes:
    """Each name's place among the sides, or -1 for a null."""
    return names.cast(pl.Enum(sides)).to_physical().cast(pl.Int64).fill_null(-1).to_numpy(writable=True)


def side_names(places: Indexes, sides: Sequence[str]) -> pl.Series:
    """The inverse of `indexes`."""
    return pl.Series([*sides, None], dtype=pl.String).gather(places)


def _interval(resampled: Counts) -> Interval:
    low, high = np.quantile(resampled, [0.025, 0.975]).tolist()
    return low, high
