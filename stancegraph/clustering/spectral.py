"""Regularised spectral clustering of users by cosine similarity, with no users x users matrix.

With X the users' unit rows and D the row sums of XX', the similarity graph's normalised adjacency is
(D + t)^-1/2 XX' (D + t)^-1/2 (Qin and Rohe 2013), so its eigenvectors are the singular vectors of the
sparse (D + t)^-1/2 X. The graph has one large eigenvalue for each group that keeps to itself.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, diags_array
from sklearn.cluster import KMeans
from sklearn.utils.extmath import randomized_svd

from stancegraph.clustering.settings import MOST_CLUSTERS
from stancegraph.features.vectors import FloatArray, IntArray, unit_length

REGULARISATION = 0.25
"""t, as a share of the mean degree. It keeps a handful of users on the fringe from passing for a group."""
ABOVE_CHANCE = 1.2
PLAIN_GAP = 0.5
"""A gap this wide shows groups even where shuffling keeps them, as when each user retweets a single account."""


@dataclass(frozen=True)
class Spectrum:
    values: FloatArray
    """The largest eigenvalues as shares of the first, shape (size,)."""
    vectors: FloatArray
    """Shape (users, size), with entries of about 1."""

    @classmethod
    def of(cls, rows: csr_array, seed: int, size: int = MOST_CLUSTERS + 1) -> "Spectrum":
        values, vectors = np.zeros(size, np.float32), np.zeros((rows.shape[0], size), np.float32)
        if rank := min(size, *rows.shape):
            degrees = rows @ rows.sum(axis=0)
            scaled = diags_array((degrees + REGULARISATION * degrees.mean()) ** -0.5) @ rows
            left, singular, _ = randomized_svd(scaled, rank, n_iter=7, random_state=seed)
            values[:rank], vectors[:, :rank] = (singular / singular[0]) ** 2, left * np.sqrt(len(left))
        return cls(values, vectors * (values > 1e-6))

    @property
    def gaps(self) -> FloatArray:
        """The fall after the second eigenvalue, after the third, and so on."""
        return self.values[1:-1] - self.values[2:]

    @property
    def coordinates(self) -> FloatArray:
        """The users as short unit vectors, in which the deeper divisions weigh more."""
        return unit_length(self.vectors * self.values)

    def separation(self, chance: float) -> float:
        return float(self.values[1] / chance)

    def shows_groups(self, chance: float) -> bool:
        return self.separation(chance) >= ABOVE_CHANCE or bool(self.gaps.max() >= PLAIN_GAP)

    def groups(self, chance: float) -> int:
        """How many there are: up to the last clear gap below an eigenvalue that chance does not explain."""
        gaps = self.gaps * ((self.values[1:-1] >= ABOVE_CHANCE * chance) | (self.gaps >= PLAIN_GAP))
        return 2 + int(np.flatnonzero(gaps >= gaps.max() / 3)[-1]) if gaps.any() else 2

    def split(self, groups: int, seed: int) -> IntArray:
        """k-means on the users' directions in the first eigenvectors (Ng, Jordan and Weiss 2001)."""
        points = unit_length(self.vectors[:, :groups])
        groups = min(groups, len(np.unique(points.round(4), axis=0)))
        labels: IntArray = KMeans(groups, n_init=10, random_state=seed).fit_predict(points).astype(np.int64)
        return labels


def chance_level(shuffles: Iterable[csr_array], seed: int) -> float:
    """The second eigenvalue that the users would have if they picked their items at random."""
    return max(float(np.median([Spectrum.of(rows, seed, size=2).values[1] for rows in shuffles])), 1e-3)
