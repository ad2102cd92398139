"""What the retweet network says about each user, by belief propagation.

The model is a degree-corrected block model (Decelle et al. 2011): a tie joins two users of one side
with probability `homophily`, and two users at random otherwise. Homophily is estimated as the beliefs
form, so a network that ignores the sides counts for little.
"""

import numpy as np
from scipy import sparse
from scipy.sparse import csr_array
from scipy.special import softmax

from stancegraph.features.vectors import BoolArray, FloatArray, IntArray

ROUNDS = 20
MOST_HOMOPHILY = 0.95
TIES_AT_ONCE = 30_000
"""Few enough to stay in the processor's cache."""


def network_scores(hints: FloatArray, ties: csr_array, authors: BoolArray) -> FloatArray:
    """The log-odds that each user's neighbours give them, from weak `hints`. Both are (users, sides)."""
    heard = np.zeros(hints.T.shape, np.float32)
    if not ties.nnz:
        return heard.T
    pairs, degree = sparse.triu(ties, format="coo"), np.diff(ties.indptr)
    # One user's ties are far from independent, so n of them weigh as the square root of n.
    weight = (np.maximum(degree, 1) ** -0.5).astype(np.float32)
    speakers = np.array_split(np.stack([pairs.row, pairs.col]), -(-pairs.nnz // TIES_AT_ONCE), axis=1)
    batches = [_Ties(each, weight, (degree > 1) | authors, len(heard)) for each in speakers]
    for _ in range(ROUNDS):
        beliefs = np.ascontiguousarray(hints + heard.T)
        typical = sum(batch.speak(beliefs) for batch in batches) / (2 * pairs.nnz) + np.float32(1e-9)
        agreement, spread = np.sum([batch.moments(typical) for batch in batches], axis=0)
        homophily = float(np.clip(agreement / max(spread, 1e-9), 0, MOST_HOMOPHILY))
        heard[:] = 0
        for batch in batches:
            batch.deliver(typical, homophily, heard)
        heard *= weight
    return heard.T


class _Ties:
    """Some ties, with one message each way along each. What is said has the shape (sides, 2, ties)."""

    def __init__(self, speaker: IntArray, weight: FloatArray, informative: BoolArray, sides: int) -> None:
        self.speaker, self.weight = np.ascontiguousarray(speaker), weight[speaker]
        self.informative = informative[speaker].all(axis=0)
        self.said, self.messages = np.zeros((2, sides, *speaker.shape), np.float32)

    def speak(self, beliefs: FloatArray) -> FloatArray:
        """Each speaker leaves out what this very listener told them. Returns the sum for each side."""
        scores = np.moveaxis(beliefs.take(self.speaker, axis=0), -1, 0)
        self.said[:] = softmax(np.subtract(scores, self.weight * self.messages[:, ::-1], order="C"), axis=0)
        total: FloatArray = self.said.sum(axis=(1, 2), keepdims=True)
        return total

    def moments(self, typical: FloatArray) -> tuple[float, float]:
        """Their ratio is the correlation between what the two ends of a tie believe."""
        unusual = (self.said - typical) * self.informative
        return 2 * float(np.sum(unusual[:, 0] * unusual[:, 1])), float(np.square(unusual).sum())

    def deliver(self, typical: FloatArray, homophily: float, heard: FloatArray) -> None:
        self.messages += np.log(homophily / typical * self.said + (1 - homophily))
        self.messages /= 2
        listeners = self.speaker[::-1].ravel()
        for side, messages in zip(heard, self.messages, strict=True):
            np.add.at(side, listeners, messages.ravel())
