"""A quick map of a few hundred users, for a study that has not been clustered. It never sees their labels."""

import numpy as np

from stancegraph.features.vectors import FloatArray

NEIGHBOURS = 15
STEPS, EXAGGERATED_STEPS, EXAGGERATION = 100, 40, 4


def lay_out(vectors: FloatArray) -> FloatArray:
    """Points in the plane, shape (users, 2), from unit vectors that are ordered by their main directions.

    A short t-SNE (van der Maaten and Hinton 2008) on the graph of nearest neighbours: scikit-learn's takes seconds.
    """
    count = len(vectors)
    similarity = vectors @ vectors.T
    np.fill_diagonal(similarity, -np.inf)
    nearest = np.argsort(-similarity, axis=1)[:, : min(NEIGHBOURS, count // 3)]
    attraction = np.zeros((count, count), np.float32)
    np.put_along_axis(attraction, nearest, 1 / (2 * nearest.size), axis=1)
    attraction = attraction + attraction.T

    jitter = np.random.default_rng(0).normal(0, 0.01, (count, 2))
    points: FloatArray = (vectors[:, :2] - vectors[:, :2].mean(axis=0) + jitter).astype(np.float32)
    speed = np.zeros_like(points)
    for step in range(STEPS):
        lengths = np.square(points).sum(axis=1)
        closeness = 1 / (points @ (-2 * points.T) + lengths + (1 + lengths)[:, None])
        np.fill_diagonal(closeness, 0)
        pull = EXAGGERATION if step < EXAGGERATED_STEPS else 1
        forces = (pull * attraction - closeness / closeness.sum()) * closeness
        speed = 0.8 * speed + count / pull * (forces @ points - forces.sum(axis=1, keepdims=True) * points)
        points += speed
    return points
