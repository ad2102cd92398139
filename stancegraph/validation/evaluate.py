"""The `evaluate` step, where there is gold: the stored labels against people's."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from stancegraph.cypher.graph import Graph
from stancegraph.cypher.runs import Runs, recording
from stancegraph.cypher.users import Users
from stancegraph.labels import files
from stancegraph.labels.stances import current_properties
from stancegraph.loaders.sources import PathLike
from stancegraph.metrics import Indexes, macro
from stancegraph.text import NEUTRAL
from stancegraph.validation.gold import Disagreement, Share, read_gold
from stancegraph.validation.scores import Reference, Scores, indexes
from stancegraph.validation.seed_check import SeedCheck, check_seeds

ACTIVITY = {"no posts": 0, "1 post": 1, "2-4 posts": 2, "5-19 posts": 5, "20-99 posts": 20, "100+ posts": 100}
"""Each band's fewest collected posts."""


@dataclass(frozen=True)
class Group:
    users: int
    macro_f1: float
    accuracy: float | None
    coverage: float


@dataclass(frozen=True)
class Evaluation(Scores):
    """Precision, recall and F1 are of `leaning`. Where the gold is from a sample, every rate is weighted."""

    accuracy: float | None
    """Of `stance`, over the gold users who have one."""
    coverage: float
    confusion: dict[str, dict[str, int]]
    """Gold users by true side and then by `stance`."""
    by_activity: dict[str, Group]
    by_seed_use: dict[str, Group]
    """The users whom the seeds label directly are the easy ones, so they are also scored apart."""
    left_out: dict[str, int]
    """Why some gold users are not scored."""
    neutral_with_stance: int
    """How many of the neutral users the model put on a side."""
    from_sample: bool
    corrected_shares: dict[str, Share] | None
    """Each side's share of all the authors, by the coders' answers."""
    neutral_share: Share | None
    coders: int
    kappa: float | None
    """Cohen's, averaged over the pairs of coders."""
    alpha: float | None
    disagreements: list[Disagreement]
    """These name users, so the Run's figures leave them out."""
    seed_check: SeedCheck | None


def evaluate(
    graph: Graph, paths: Sequence[PathLike], settled: PathLike | None, seed_check: bool, device: str, seed: int
) -> Evaluation:
    runs = Runs(graph)
    trained, users = runs.require("train"), Users(graph)
    sides = trained.figures["sides"]
    gold = read_gold(paths, settled, users, sides)
    stored = current_properties(users, runs, "leaning", "stance", "seed_stance", "posts")
    leaning, stance = indexes(stored["leaning"], sides), indexes(stored["stance"], sides)
    band = np.digitize(stored["posts"].fill_null(0), list(ACTIVITY.values())) - 1
    seeded = stored["seed_stance"].is_not_null().to_numpy() & bool(
        trained.settings["hidden"]
    )  # if it learnt from seeds

    def grouped(masks: dict[str, np.ndarray]) -> dict[str, Group]:
        parts = {name: gold.reference.among(mask) for name, mask in masks.items()}
        return {name: _group(part, leaning, stance) for name, part in parts.items() if len(part)}

    overall, shares = _group(gold.reference, leaning, stance), gold.shares or {}
    result = Evaluation(
        **vars(gold.reference.score(leaning, seed)),
        accuracy=overall.accuracy,
        coverage=overall.coverage,
        confusion=gold.reference.counts(stance),
        by_activity=grouped({name: band == place for place, name in enumerate(ACTIVITY)}),
        by_seed_use=grouped({"seed users": seeded, "other users": ~seeded}) if seeded.any() else {},
        left_out=gold.left_out,
        neutral_with_stance=int((~gold.names.is_in(sides) & stored["stance"].is_not_null()).sum()),
        from_sample=gold.from_sample,
        corrected_shares={side: shares[side] for side in sides} if shares else None,
        neutral_share=None if NEUTRAL in sides else shares.get(NEUTRAL),
        coders=gold.coders,
        kappa=gold.kappa,
        alpha=gold.alpha,
        disagreements=gold.disagreements,
        seed_check=_seed_check(graph, device) if seed_check else None,
    )
    settings = {"gold": list(map(files.described, paths)), "settled": files.described(settled), "random_seed": seed}
    with recording(graph, "evaluate", settings, [trained]) as run:
        users.write(pl.DataFrame({"gold_stance": gold.names}))
        run.result = replace(result, disagreements=[])
    return result


def _group(reference: Reference, leaning: Indexes, stance: Indexes) -> Group:
    f1 = float(macro(reference.confusion(leaning))[2])
    return Group(len(reference), f1, *reference.accuracy_and_coverage(stance))


def _seed_check(graph: Graph, device: str) -> SeedCheck | None:
    from stancegraph.validation.refit import Refitter  # only retraining waits for torch

    return check_seeds(Refitter(graph, device))
