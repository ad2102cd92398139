"""How far a fitted default model can be trusted: the range of its shares, its seeds, and whom it left out."""

import numpy as np
import polars as pl

from stancegraph.features.evidence import Evidence
from stancegraph.features.vectors import BoolArray, FloatArray, at_most, one_hot
from stancegraph.features.views import Content
from stancegraph.labels.training import TrainingLabels
from stancegraph.model.ensemble import Ensemble
from stancegraph.model.results import Diagnostics, Group, Seed
from stancegraph.model.shares import fit_prior, share_ranges, shares_of
from stancegraph.progress import working

MIN_LOST = 0.05
"""A seed to which its side owes less of its labels than this is not worth a refit."""
MIN_OUTSIDERS, MIN_OUTSIDER_SHARE = 10, 0.05
MIN_TERM_USERS = 5
"""A term that fewer use could point at a person."""
SHOWN = 4
MAX_READ = 20_000


def diagnose(
    model: Ensemble, probabilities: FloatArray, labels: TrainingLabels, evidence: Evidence, content: Content
) -> tuple[dict[str, list[float]] | None, Diagnostics]:
    """`Trained.shares` and `Trained.diagnostics`."""
    shares, seeds = None, list[Seed]()
    if model.has_skill:
        with working("Testing the shares without some of the labels"):
            shares, seeds = _shares_and_seeds(model, probabilities, labels, evidence)
    outsiders = model.outsiders & model.authors
    are_many = outsiders.sum() >= max(MIN_OUTSIDERS, MIN_OUTSIDER_SHARE * model.authors.sum())
    return shares, Diagnostics(
        held_out_auc=round(model.skill.auc, 3),
        has_skill=model.has_skill,
        has_few_labels=model.skill.has_few_labels,
        seeds=seeds,
        rings=[_group(model.rings == ring, evidence, content) for ring in range(model.rings.max() + 1)],
        outsiders=_group(outsiders, evidence, content) if are_many and model.has_skill else None,
    )


def _shares_and_seeds(
    model: Ensemble, probabilities: FloatArray, labels: TrainingLabels, evidence: Evidence
) -> tuple[dict[str, list[float]], list[Seed]]:
    weights, seeds, without_seed = model.authors.astype(np.float32), [], []
    shares = shares_of(probabilities, weights)
    for hashtag, stance in labels.seeds.items():
        side, users = labels.sides.index(stance), evidence.users_of([hashtag]) & model.authors
        if not users.any():
            continue
        owed = labels.owed_to(hashtag, evidence) & (model.labels == side)
        lost = owed.sum() / np.sum(model.labels == side)
        moved = model.shares_without(owed) if lost >= MIN_LOST else shares
        if moved is not None:
            without_seed.append((moved, max(lost, MIN_LOST)))
        change = None if moved is None else round(float(np.abs(moved - shares).max()), 3)
        seeds.append(Seed(hashtag, stance, int(users.sum()), _agreement(model, users, side), change))
    ranges = share_ranges(probabilities, weights, model.shares_without_each_fold(), without_seed)
    return dict(zip(labels.sides, ranges.astype(np.float64).round(4).tolist(), strict=True)), seeds


def _agreement(model: Ensemble, users: BoolArray, side: int) -> float:
    """The share of these users who are on this side, by their evidence without their label."""
    likelihoods = model.calibration.log_likelihoods(model.users[at_most(MAX_READ, users, np.random.default_rng(0))])
    guess = 0.9 * one_hot(np.array([side]), model.sides)[0] + 0.1 / model.sides
    return round(float(fit_prior(likelihoods[:, :-1], np.ones(len(likelihoods), np.float32), guess, 0.1)[side]), 3)


def _group(members: BoolArray, evidence: Evidence, content: Content) -> Group:
    random = np.random.default_rng(0)
    inside, outside = (content.rows[at_most(MAX_READ, each & evidence.authors, random)] for each in (members, ~members))
    excess = inside.sum(axis=0) / inside.shape[0] - outside.sum(axis=0) / max(outside.shape[0], 1)
    terms = pl.DataFrame({"term": content.terms, "excess": excess, "users": inside.sign().sum(axis=0)})
    terms = terms.filter(pl.col("excess") > 0, pl.col("users") >= MIN_TERM_USERS).sort(
        "excess", "term", descending=True
    )

    def typical(kind: str) -> list[str]:
        of_kind = terms.filter(pl.col("term").str.starts_with(f"{kind} "))["term"]
        return of_kind.head(SHOWN).str.strip_prefix(f"{kind} ").to_list()

    some = evidence.users.where(pl.Series(members & (np.cumsum(members) <= SHOWN)))
    names = some.properties("screen_name", "user_id").select(pl.coalesce("@" + pl.col("screen_name"), "user_id"))
    return Group(int(members.sum()), typical("hashtag"), typical("word"), names.to_series().to_list())
