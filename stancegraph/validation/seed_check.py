"""How far the labels move when each seed hashtag is left out.

Propagation writes to the graph, so it is not run again. The model is trained in memory on the users whom
the seeds label directly, then again without those who owe their label to one seed, and the two are compared.
"""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from stancegraph.metrics import Indexes
from stancegraph.progress import log
from stancegraph.validation.scores import indexes

if TYPE_CHECKING:
    from stancegraph.validation.refit import Refitter


@dataclass(frozen=True)
class WithoutSeed:
    hashtag: str
    stance: str
    users_lost: int
    """Its side's seed users who use no other seed of that side."""
    moved: float | None
    """The share of authors whose leaning changes. None if the side has no labelled user without this seed."""
    share_change: float | None
    """In the share of authors who lean to its side."""


@dataclass(frozen=True)
class SeedCheck:
    seeds: list[WithoutSeed]
    moved_by_chance: float
    """With every seed kept and another random seed. A seed that moves no more than this does not matter."""
    moved_by_propagation: float
    """Between the model of the seed users alone and the study's own."""


def check_seeds(refitter: "Refitter") -> SeedCheck | None:
    labels, settings, evidence = refitter.seed_labels, refitter.settings, refitter.evidence
    if labels is None or not refitter.has_every_side(labels):
        log.warning("the model did not learn every side from seed hashtags, so no seed can be left out.")
        return None
    sides, seeds = refitter.labels.sides, refitter.labels.seeds
    authors, fit = evidence.authors, refitter.method(settings)
    log.info("With every seed")
    before = fit(labels)[authors]

    def moved(after: Indexes) -> float:
        return float(np.mean(after[authors] != before))

    def without(hashtag: str, side: str) -> WithoutSeed:
        index = sides.index(side)
        lost = (labels == index) & refitter.labels.labelled_only_by(hashtag, evidence)
        remaining = np.where(lost, -1, labels)
        if not lost.any():
            return WithoutSeed(hashtag, side, 0, 0.0, 0.0)
        if not refitter.has_every_side(remaining):
            return WithoutSeed(hashtag, side, int(lost.sum()), None, None)
        log.info("Without #%s", hashtag)
        after = fit(remaining)
        change = np.mean(after[authors] == index) - np.mean(before == index)
        return WithoutSeed(hashtag, side, int(lost.sum()), moved(after), float(change))

    rows = [without(hashtag, side) for hashtag, side in seeds.items()]
    log.info("With every seed, and another random seed")
    by_chance = refitter.method(replace(settings, random_seed=settings.random_seed + 1))(labels)
    stored = indexes(evidence.users.properties("leaning")["leaning"], sides)
    return SeedCheck(rows, moved(by_chance), moved(stored))
