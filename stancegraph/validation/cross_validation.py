"""The `evaluate` step, where there is no gold: how well the model agrees with the labels that it learns from.

Those labels can be wrong, and a model that learns their mistakes agrees with them. So this is never accuracy.
"""

from dataclasses import dataclass

import numpy as np

from stancegraph.cypher.graph import Graph
from stancegraph.cypher.runs import recording
from stancegraph.validation.refit import FOLDS, Refitter, held_out
from stancegraph.validation.scores import Reference, Scores
from stancegraph.validation.seed_check import SeedCheck, check_seeds


@dataclass(frozen=True)
class Agreement:
    folds: int
    agreement: float
    """The share of the held-out labels that the model's leaning repeats."""
    agreement_scores: Scores
    confusion: dict[str, dict[str, int]]
    """Held-out users by training label and then by leaning."""
    seed_check: SeedCheck | None


def cross_validate(graph: Graph, seed_check: bool | None, device: str, seed: int) -> Agreement:
    """Unless `seed_check` says otherwise, the seeds are checked if there are any."""
    refitter = Refitter(graph, device)
    labels, folds = refitter.labels, refitter.folds(seed)
    predicted = held_out(refitter.method(refitter.settings), labels.y, folds)
    reference = Reference.of(labels.sides, labels.y).among(folds >= 0)
    checks_seeds = bool(labels.seeds) if seed_check is None else seed_check
    result = Agreement(
        folds=FOLDS,
        agreement=float(np.mean(predicted[reference.rows] == reference.truth)),
        agreement_scores=reference.score(predicted, seed),
        confusion=reference.counts(predicted),
        seed_check=check_seeds(refitter) if checks_seeds else None,
    )
    with recording(graph, "cross-validate", {"random_seed": seed}, [refitter.run]) as run:
        run.result = result
    return result
