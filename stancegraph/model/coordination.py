"""Accounts that are not independent evidence: exact duplicates, and rings that keep posting the same thing."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from stancegraph.features.vectors import BoolArray, FloatArray, IntArray, at_most, by_group, unit_length

MIN_RING = 10
MIN_POSTS = 2
"""One post in common is a share button or a slogan."""
PAIR_CORRELATION, MEMBER_CORRELATION = 0.8, 0.6
"""Between two accounts that start a ring, and between a member and the ring's mean."""
MAX_RINGS = 20
MAX_COMPARED = 4000
SKETCH_WIDTH = 256


def first_duplicates(matrices: Sequence[csr_array], labels: IntArray) -> IntArray:
    """For each user, the first user with the same label and the same row in every matrix."""
    random = np.random.default_rng(0)
    hashes = sum(matrix @ random.standard_normal((matrix.shape[1], 2), np.float32) for matrix in matrices)
    keys = np.ascontiguousarray(hashes, np.float32).view(np.int64)[:, 0] + labels
    _, first, group = np.unique(keys, return_index=True, return_inverse=True)
    return first[group]


def find_rings(
    words: Callable[[IntArray], csr_array], posts: IntArray, retweets: csr_array, labels: IntArray
) -> IntArray:
    """Each user's ring from 0, or -1. `words` gives some users' unit rows of word weights.

    A ring is many accounts with nearly the same words, which most of them write or pass round among themselves.
    Those who only retweet the same posts by others are an audience, and those who speak like their side are that side.
    """
    rings, random, is_active = np.full(len(posts), -1), np.random.default_rng(0), posts >= MIN_POSTS
    drawn = [at_most(MAX_COMPARED // 2, is_active & kind, random) for kind in (labels >= 0, labels < 0)]
    sample = words(np.concatenate(drawn))
    if not len(centroids := _centroids(sample, random)):
        return rings
    rows, mean, wrote = words(np.arange(len(posts))), sample.mean(axis=0), posts - retweets.sum(axis=1) >= MIN_POSTS
    for centroid in centroids:
        correlations = _correlations(rows, centroid, mean)
        members = is_active & (correlations >= MEMBER_CORRELATION) & (rings < 0)
        if members.sum() < MIN_RING or _speaks_for_a_side(members, correlations, labels):
            continue
        if (wrote | (retweets.T @ members > 0))[members].mean() > 0.5:
            rings[members] = rings.max() + 1
    return rings


def _speaks_for_a_side(members: BoolArray, correlations: FloatArray, labels: IntArray) -> bool:
    """Whether the other users with the members' commonest label are like them too, or there are none."""
    if not np.any(labels[members] >= 0):
        return False
    others = (labels == np.bincount(labels[members & (labels >= 0)]).argmax()) & ~members
    return not others.any() or bool(np.median(correlations[others]) > MEMBER_CORRELATION / 2)


def _centroids(rows: csr_array, random: np.random.Generator) -> FloatArray:
    """The means of the largest groups of near duplicates, found through a count sketch (Charikar et al. 2002)."""
    rows, terms = rows[np.diff(rows.indptr) > 0], rows.shape[1]
    if rows.shape[0] < MIN_RING:
        return np.zeros((0, terms), np.float32)
    cells = (
        random.choice(np.array([-1, 1], np.float32), terms),
        (np.arange(terms), random.integers(SKETCH_WIDTH, size=terms)),
    )
    sketch = (rows @ csr_array(cells, (terms, SKETCH_WIDTH))).toarray()
    sketch = unit_length(sketch - sketch.mean(axis=0))
    count, groups = connected_components(csr_array(sketch @ sketch.T >= PAIR_CORRELATION), directed=False)
    sizes = np.bincount(groups)
    largest = np.argsort(-sizes, kind="stable")[: min(MAX_RINGS, np.sum(sizes >= MIN_RING))]
    means: FloatArray = (by_group(rows, groups, count)[largest].toarray() / sizes[largest, None]).astype(np.float32)
    return means


def _correlations(rows: csr_array, centroid: FloatArray, mean: FloatArray) -> FloatArray:
    """Each unit row's cosine to the centroid, once the mean is taken from both. What everyone says then counts as 0."""
    direction = unit_length((centroid - mean)[None])[0]
    lengths = np.sqrt(np.maximum(1 - 2 * (rows @ mean) + mean @ mean, 1e-6))
    cosines: FloatArray = (rows @ direction - mean @ direction) / lengths * (np.diff(rows.indptr) > 0)
    return cosines
