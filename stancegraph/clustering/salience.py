"""What sets each group of users apart."""

import numpy as np
from scipy.sparse import csr_array

from stancegraph.features.evidence import Bag
from stancegraph.features.valence import valence
from stancegraph.features.vectors import FloatArray, IntArray, by_group

LEAST_VALENCE = 0.8
TOP = 10


def salience(counts: csr_array, labels: IntArray, least_users: int | None) -> FloatArray:
    """Valence times count where the valence is high, and otherwise 0. Shape (groups, items).

    Darwish et al. 2020, with each group set against the other groups. They count uses. With `least_users`, users
    are counted instead, so that no one prolific account can speak for its group.
    """
    inside = by_group(counts.sign() if least_users else counts, labels, labels.max() + 1).toarray()
    everywhere, scores = inside.sum(axis=0), np.zeros(inside.shape, np.float32)
    for group, uses in enumerate(inside):
        leaning = valence(uses, everywhere - uses).round(9)
        scores[group] = leaning * uses * ((leaning >= LEAST_VALENCE) & (uses >= (least_users or 1)))
    return scores


def salient(bag: Bag, labels: IntArray, least_users: int | None) -> list[list[str]]:
    """Each group's most salient items. An item stands with one group only."""
    scores = salience(bag.counts, labels, least_users)
    if len(scores):
        scores *= scores.argmax(axis=0) == np.arange(len(scores))[:, None]
    ranked = np.argsort(-scores, axis=1, kind="stable")[:, :TOP]
    return [bag.items.gather(best[each[best] > 0]).to_list() for each, best in zip(scores, ranked, strict=True)]
