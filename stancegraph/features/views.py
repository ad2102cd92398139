"""The default features: words, hashtags and accounts, with no model to download."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from stancegraph.features.evidence import Evidence
from stancegraph.features.vectors import FloatArray, project, side_by_side, smoothed, tfidf, undirected, with_self

DIMENSIONS = 64
HOPS = (0, 2, 8)
TALK = ("mentions", "replies", "quotes")


@dataclass(frozen=True)
class Content:
    """What each user says themselves: their hashtags, their words and their profile."""

    views: list[csr_array]
    terms: pl.Series
    """The views' columns in order, each as its kind, a space and the item."""

    @classmethod
    def of(cls, evidence: Evidence, hidden_hashtags: Iterable[str]) -> "Content":
        """Hide the hashtags that gave the labels, or a model learns those and nothing else."""
        bags = {
            "hashtag": evidence.hashtags.shared(without=hidden_hashtags),
            "word": evidence.words.shared(),
            "profile": evidence.profile_words.shared(),
        }
        return cls(
            [tfidf(bag.counts) for bag in bags.values()],
            pl.concat(f"{kind} " + bag.items for kind, bag in bags.items()),
        )


def account_views(evidence: Evidence) -> list[csr_array]:
    """Whom each user retweets, and whom they talk to."""
    return [tfidf(with_self(counts)) for counts in (evidence.interactions["retweets"], evidence.addressed(TALK))]


def blended(evidence: Evidence, views: list[csr_array], seed: int, embeddings: FloatArray | None = None) -> FloatArray:
    """All views in few dimensions: as they are, and averaged over a near and a far circle of retweet neighbours."""
    vectors = project(side_by_side(views), DIMENSIONS, evidence.authors, seed)
    if embeddings is not None:
        vectors = np.hstack([vectors, project(embeddings, DIMENSIONS, evidence.authors, seed)])
    return smoothed(vectors, undirected(evidence.interactions["retweets"]), HOPS)
