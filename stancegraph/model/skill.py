"""Whether the labels teach anything: held-out labelled users must be told apart better than by chance."""

from dataclasses import dataclass

import numpy as np
from scipy.special import log_softmax
from sklearn.metrics import roc_auc_score

from stancegraph.features.vectors import FloatArray, IntArray

MIN_Z = 2.33
"""One-sided, at 1%."""
MIN_AUC = 0.7
"""The posts that carry a seed resemble each other even where their authors do not, which gives up to about 0.65."""
PLAIN_AUC, PLAIN_OVERLAP = 0.9, 0.05


@dataclass(frozen=True)
class Skill:
    auc: float
    """The area under the ROC curve of each side against the rest, averaged. Chance is 0.5."""
    chance_error: float
    """Its standard error under chance (Mann and Whitney 1947)."""

    @classmethod
    def of(cls, held_out: FloatArray, labels: IntArray) -> "Skill":
        """From scores of shape (users, sides), which are held out for the labelled. Every side has a label."""
        held_out, labels = held_out[labels >= 0], labels[labels >= 0]
        sizes, scores = np.bincount(labels), log_softmax(held_out.astype(np.float64), axis=1)
        areas = [roc_auc_score(labels == side, scores[:, side]) for side in range(len(sizes))]
        variances = (len(labels) + 1) / (12 * sizes * (len(labels) - sizes))
        return cls(float(np.mean(areas)), float(np.sqrt(variances.mean() / (len(sizes) - 1))))

    @property
    def has_few_labels(self) -> bool:
        """So few that a useful score could still be chance."""
        return 0.5 + MIN_Z * self.chance_error > MIN_AUC

    def is_enough(self, overlap: float) -> bool:
        """Labels too few for the test pass if they fall into groups whose scores hardly `overlap` (from 0 to 1)."""
        plainly_separate = self.auc >= PLAIN_AUC and overlap <= PLAIN_OVERLAP
        return plainly_separate or self.auc >= max(MIN_AUC, 0.5 + MIN_Z * self.chance_error)

    @property
    def gini(self) -> float:
        """From 0 at chance to 1."""
        return max(2 * self.auc - 1, 0)
