"""What the retweet network says about each user, by belief propagation.

The model is a degree-corrected block model (Decelle et al. 2011): a tie joins two users of one side
with probability `homophily`, and two users at random otherwise. Homophily is estimated as the beliefs
form, so a network that ignores the sides counts for little.
"""

import numpy as np
from scipy import sparse
from scipy.sparse import csr_array
from scipy.special import softmax

from stancegraph.features.vectors import BoolArray, FloatArray

ROUNDS = 20
MOST_HOMOPHILY = 0.95


def network_scores(hints: FloatArray, ties: csr_array, authors: BoolArray) -> FloatArray:
    """The log-odds that each user's neighbours give them, from weak `hints`. Both are (users, sides)."""
    heard = np.zeros(hints.T.shape, np.float32)
    if not ties.nnz:
        return heard.T
    pairs, degree = sparse.triu(ties, format="coo"), np.diff(ties.indptr)
    speaker = np.stack([pairs.row, pairs.col])  # one message passes each way along each tie
    listener = speaker[::-1].ravel()
    # One user's ties are far from independent, so n of them weigh as the square root of n.
    weight = (np.maximum(degree, 1) ** -0.5).astype(np.float32)
    speaker_weight = weight[speaker]
    informative = ((degree > 1) | authors)[speaker].all(axis=0)
    messages = np.zeros((len(heard), *speaker.shape), np.float32)
    for _ in range(ROUNDS):
        # A speaker leaves out what this very listener told them.
        said = softmax(np.take(hints.T + heard, speaker, axis=1) - speaker_weight * messages[:, ::-1], axis=0)
        typical = said.mean(axis=(1, 2), keepdims=True) + 1e-9
        homophily = _homophily((said - typical) * informative)
        messages = (messages + np.log(homophily * said / typical + 1 - homophily)) / 2
        heard = weight * np.array([np.bincount(listener, side.ravel(), len(weight)) for side in messages], np.float32)
    return heard.T


def _homophily(unusual: FloatArray) -> float:
    """The correlation between what the two ends of a tie believe, shape (sides, 2, ties)."""
    agreement = 2 * np.sum(unusual[:, 0] * unusual[:, 1]) / max(float(np.square(unusual).sum()), 1e-9)
    return float(np.clip(agreement, 0, MOST_HOMOPHILY))
