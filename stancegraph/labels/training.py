"""Every source of labels, combined into the one set that a model learns from."""

import difflib
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from stancegraph.cypher.runs import Run, Runs
from stancegraph.errors import BadInputError, MissingStepError
from stancegraph.features.evidence import Evidence
from stancegraph.features.vectors import BoolArray, IntArray
from stancegraph.labels import files, rules
from stancegraph.labels.seeds import by_side
from stancegraph.labels.sides import Sides
from stancegraph.loaders.sources import PathLike
from stancegraph.loaders.spreadsheet import LINE
from stancegraph.progress import log
from stancegraph.text import NEUTRAL, normalise_side

GIVEN, PROPAGATED = "labels file", "hashtags"
MOST_SLIPS = 2


@dataclass(frozen=True)
class LabelSources:
    """What labels users besides the study's current propagation and named clusters."""

    labels: PathLike | None = None
    """A file of users whose side is known."""
    profile_rules: PathLike | None = None
    """A file of `term,stance`."""
    retweet_threshold: int | Mapping[str, int] | None = None
    """Turns retweet propagation on: how many retweets it takes to join a side, for all sides or for each."""
    use_propagation: bool = True
    """False passes over the study's propagation, even if it is current."""

    def described(self) -> dict[str, object]:
        named = {"labels": files.described(self.labels), "profile_rules": files.described(self.profile_rules)}
        return {**named, "retweet_threshold": self.retweet_threshold}


@dataclass(frozen=True)
class TrainingLabels:
    y: IntArray
    """Each user's side as an index into `sides`, or -1."""
    sides: list[str]
    source: pl.Series
    """Where each user's label came from."""
    built_on: list[Run] = field(default_factory=list)
    seeds: dict[str, str] = field(default_factory=dict)
    """Each seed hashtag's side."""

    @property
    def given(self) -> BoolArray:
        """Who is in the labels file. Those with no side there are neutral."""
        return self.source.eq_missing(GIVEN).to_numpy()

    def indirect(self, evidence: Evidence) -> BoolArray:
        """Who was labelled by propagation, but uses no seed of their side."""
        indirect = self.source.eq_missing(PROPAGATED).to_numpy(writable=True)
        for side, hashtags in by_side(self.seeds).items():
            indirect[(self.y == self.sides.index(side)) & evidence.users_of(hashtags)] = False
        return indirect

    def labelled_only_by(self, seed: str, evidence: Evidence) -> BoolArray:
        """Who was labelled by propagation, and uses this seed of their side and no other."""
        side = self.seeds[seed]
        others = [hashtag for hashtag in by_side(self.seeds)[side] if hashtag != seed]
        propagated = self.source.eq_missing(PROPAGATED).to_numpy() & (self.y == self.sides.index(side))
        labelled: BoolArray = propagated & evidence.users_of([seed]) & ~evidence.users_of(others)
        return labelled

    def names(self, indexes: IntArray) -> pl.Series:
        return pl.Series([*self.sides, None], dtype=pl.String).gather(indexes)


def combine(evidence: Evidence, runs: Runs, sources: LabelSources) -> TrainingLabels:
    """A labels file overrules everything. Where the other sources disagree, the user gets no label."""
    users, sides = evidence.users, Sides()
    claims = [pl.DataFrame(schema={"row": pl.Int64, "stance": pl.String, "source": pl.String})]

    def claim(source: str, table: pl.DataFrame) -> None:
        table = table.drop_nulls("stance")
        spelt = {name: sides.add(name) for name in table["stance"].unique(maintain_order=True)}
        claims.append(
            table.select(pl.col("row").cast(pl.Int64), pl.col("stance").replace(spelt), source=pl.lit(source))
        )

    (propagation, clusters), neutral = _stored_sources(runs, sources), np.zeros(0, np.int64)
    if propagation:
        sides = Sides(propagation.settings["sides"])
        claim(PROPAGATED, users.properties("heuristic_stance").select(stance="heuristic_stance").with_row_index("row"))
    if clusters:
        named = pl.col("cluster").cast(pl.String).replace_strict(clusters.figures["names"], default=None)
        claim("cluster", users.properties("cluster").select(stance=named).with_row_index("row"))
    if sources.profile_rules:
        profiles = users.properties("name", "description")
        claim("profile", rules.profile_matches(profiles, rules.read_profile_rules(sources.profile_rules)))
    if sources.labels:
        given = files.locate(files.read_users(sources.labels), users, sources.labels).drop_nulls("stance")
        is_side = ~files.is_neutral() | (sides.find(NEUTRAL) is not None)
        _check_new_sides(given.filter(is_side), sides, sources.labels)
        spelt = {name: sides.add(name) for name in given.filter(is_side)["stance"].unique(maintain_order=True)}
        given = given.with_columns(pl.col("stance").replace_strict(spelt, default=NEUTRAL, return_dtype=pl.String))
        given = files.one_label_each(given, sources.labels)
        claim(GIVEN, given.filter(is_side))
        neutral = given.filter(~is_side)["row"].to_numpy()

    is_given = pl.col("source") == GIVEN
    every = pl.concat(claims)
    overruled = pl.col("row").is_in(every.filter(is_given)["row"].implode())
    agreed = every.filter(is_given | ~overruled).unique(["row", "stance"], keep="first").unique("row", keep="none")
    y = np.full(len(users), -1)
    y[agreed["row"]] = agreed["stance"].cast(pl.Enum(sides.names)).to_physical()
    source = pl.repeat(None, len(users), dtype=pl.String, eager=True).scatter(agreed["row"], agreed["source"])
    if sources.retweet_threshold is not None:
        before, y = (y, rules.retweet_propagation(y, *evidence.retweeted_and_wrote(), _thresholds(sources, sides)))
        source = source.scatter(np.flatnonzero(before != y), "retweets")
    y[neutral], source = -1, source.scatter(neutral, GIVEN)
    seeds = propagation.settings["seeds"] if propagation else {}
    return TrainingLabels(y, sides.names, source, [run for run in (propagation, clusters) if run], seeds)


def stored_labels(evidence: Evidence, runs: Runs) -> TrainingLabels:
    """What the current model learnt from; failing that, what one would learn from now, which may be nothing."""
    if trained := runs.current("train"):
        stored, sides = (evidence.users.properties("training_stance", "training_source"), trained.figures["sides"])
        y = stored["training_stance"].cast(pl.Enum(sides)).to_physical().cast(pl.Int64).fill_null(-1)
        seeds = runs.require("propagate").settings["seeds"] if trained.settings["hidden"] else {}
        return TrainingLabels(y.to_numpy(writable=True), sides, stored["training_source"], [], seeds)
    clusters = runs.current("cluster")
    if runs.current("propagate") or runs.current("name clusters") or (clusters and not _doubt_about(clusters)):
        return combine(evidence, runs, LabelSources())
    users = len(evidence.users)
    return TrainingLabels(np.full(users, -1), [], pl.repeat(None, users, dtype=pl.String, eager=True))


def check_enough(labels: TrainingLabels) -> None:
    sizes = dict(zip(labels.sides, np.bincount(labels.y[labels.y >= 0], minlength=len(labels.sides)), strict=True))
    if len(sizes) < 2:
        raise BadInputError("training needs labelled users on at least two sides. Add labels for another side.")
    if empty := [side for side, size in sizes.items() if not size]:
        raise BadInputError(f'no user is labelled "{empty[0]}", so there is nothing to learn. Give it more seeds.')


def _check_new_sides(given: pl.DataFrame, sides: Sides, path: PathLike) -> None:
    """A slip of the keyboard must not become a side of its own, which would draw users from the real ones."""
    known = {normalise_side(name): name for name in sides.names}
    spellings = given.group_by("stance").agg(pl.col(LINE).min(), pl.len()).sort("len", LINE, descending=True)
    for name, line, users in spellings.rows():
        if (key := normalise_side(name)) in known:
            continue
        close = difflib.get_close_matches(key, known, 1, 0.85)
        if close and users <= MOST_SLIPS and not key[-1].isdigit():  # "group 2" is no slip for "group 1"
            raise BadInputError(f'{path}, line {line}: "{name}" is not a side. Did you mean "{known[close[0]]}"?')
        if sides.names:
            log.warning('%s, line %d: "%s" is a side that the other labels do not have.', path, line, name)
        known[key] = name


def _stored_sources(runs: Runs, sources: LabelSources) -> tuple[Run | None, Run | None]:
    """The propagation and the clusters to learn from. Clusters with no names serve only when nothing else does."""
    ever = {run.step for run in runs.all if sources.use_propagation or run.step != "propagate"}
    propagation, named = runs.current("propagate") if "propagate" in ever else None, runs.current("name clusters")
    if not (propagation or named or sources.labels or sources.profile_rules):
        if runs.current("cluster") or ("cluster" in ever and "propagate" not in ever):
            if doubt := _doubt_about(clusters := runs.require("cluster")):
                raise MissingStepError(doubt)
            return None, clusters
        if "propagate" not in ever:
            raise MissingStepError(
                "no user has a label yet. Run `stancegraph propagate` or `cluster`, or give --labels."
            )
        runs.require("propagate")
    if "propagate" in ever and not propagation:
        log.warning("the last `propagate` is not current, so its labels are not used.")
    return propagation, named


def _doubt_about(clusters: Run) -> str | None:
    """Why clusters that nobody has named cannot stand for sides."""
    if not clusters.figures["separate"]:
        return "the last `cluster` found no separate groups. Run `stancegraph propagate`, or give --labels."
    if not clusters.figures["from_interactions"]:
        return (
            "the clusters come from words or replies, so they may be topics or languages. "
            "Name those that are sides with `stancegraph cluster --name N=SIDE` first."
        )
    return None


def _thresholds(sources: LabelSources, sides: Sides) -> list[int]:
    given = sources.retweet_threshold
    by_side = (
        {sides.find(side): least for side, least in given.items()}
        if isinstance(given, Mapping)
        else dict.fromkeys(sides.names, given or 0)
    )
    if set(by_side) != set(sides.names) or min(by_side.values()) < 1:
        raise BadInputError(
            f"--retweet-threshold needs a number from 1 up, or one for each of: {', '.join(sides.names)}."
        )
    return [by_side[side] for side in sides.names]
