"""The default features: words, hashtags and accounts, with no model to download."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from stancegraph.features.evidence import Bag, Evidence
from stancegraph.features.vectors import (
    FloatArray,
    IntArray,
    project,
    side_by_side,
    smoothed,
    tfidf,
    undirected,
    with_self,
)

DIMENSIONS = 64
HOPS = (0, 2, 8)
TALK = ("mentions", "replies", "quotes")


@dataclass(frozen=True)
class Content:
    """What each user says themselves: their hashtags, their words and their profile."""

    rows: csr_array
    """`side_by_side`."""
    kinds: IntArray
    """How many of the three each user has."""
    terms: pl.Series
    """The columns, each as its kind, a space and the item."""

    @classmethod
    def of(cls, evidence: Evidence, hidden_hashtags: Iterable[str]) -> "Content":
        """Hide the hashtags that gave the labels, or a model learns those and nothing else."""
        views, terms = [], []
        hashtags: Callable[[], Bag] = partial(evidence.hashtags.shared, without=hidden_hashtags)
        for kind, read in {"hashtag": hashtags, "word": evidence.words, "profile": evidence.profile_words}.items():
            bag = read()  # one at a time, as they are large
            views.append(tfidf(bag.counts))
            terms.append(f"{kind} " + bag.items)
        return cls(side_by_side(views), np.sum([np.diff(view.indptr) > 0 for view in views], axis=0), pl.concat(terms))

    def beside(self, views: list[csr_array]) -> csr_array:
        """`side_by_side` of the three and these."""
        lengths = np.repeat(np.sqrt(self.kinds, dtype=np.float32), np.diff(self.rows.indptr))
        lengths *= self.rows.data
        return side_by_side([csr_array((lengths, self.rows.indices, self.rows.indptr), self.rows.shape), *views])


def account_views(evidence: Evidence) -> list[csr_array]:
    """Whom each user retweets, and whom they talk to."""
    return [tfidf(with_self(counts)) for counts in (evidence.interactions["retweets"], evidence.addressed(TALK))]


def blended(evidence: Evidence, content: Content | None, seed: int, embeddings: FloatArray | None = None) -> FloatArray:
    """Content and accounts in few dimensions: as they are, and averaged over a near and a far circle of retweeters."""
    combine = content.beside if content else side_by_side
    vectors = project(combine(account_views(evidence)), DIMENSIONS, evidence.authors, seed)
    if embeddings is not None:
        vectors = np.hstack([vectors, project(embeddings, DIMENSIONS, evidence.authors, seed)])
    return smoothed(vectors, undirected(evidence.interactions["retweets"]), HOPS)
