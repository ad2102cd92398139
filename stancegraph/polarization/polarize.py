"""The `polarization` step: each measure on each part of the graph, beside what chance and text alone give."""

import datetime as dt
import math
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import polars as pl
from threadpoolctl import threadpool_limits

from stancegraph.cypher.graph import THREADS, Graph
from stancegraph.cypher.runs import Run, Runs, recording
from stancegraph.cypher.users import Users
from stancegraph.errors import BadInputError, MissingStepError
from stancegraph.features.evidence import Bag, Evidence
from stancegraph.features.vectors import BoolArray
from stancegraph.labels import files
from stancegraph.loaders.sources import PathLike
from stancegraph.polarization import acts, salience
from stancegraph.polarization.affect import Affect, affect
from stancegraph.polarization.influence import ensure_influence
from stancegraph.polarization.measures import MEASURES, Scores, mixing, score
from stancegraph.polarization.network import Ints, Network
from stancegraph.polarization.sides import Partition, current_partition, read_partition
from stancegraph.polarization.text_only import text_only_sides
from stancegraph.presets import check_choice
from stancegraph.progress import log, stopwatch, track, working

Period = Literal["day", "week", "month"]

LISTED = 10
SHUFFLES, SHUFFLED_TIES = 5, 2_000_000
"""By default there are this many shuffles, or fewer if they hold this many ties: a large graph's barely differ."""


@dataclass(frozen=True, kw_only=True)
class Counted(Scores):
    """The measures on the edges whose ends both have a side."""

    users: dict[str, int]
    """How many of each side are on those edges."""
    edges: int
    within: dict[str, int]
    across: int
    undecided_share: float | None
    """The share of all edges that were left out for an undecided end."""


@dataclass(frozen=True, kw_only=True)
class Measured(Counted):
    shuffled: Scores
    """The mean over degree-preserving shuffles, with the labels held fixed."""
    shuffles: int
    text_only: Counted | None
    """Under labels from each user's own words. None if there is too little text to learn them."""
    no_posts_share: float | None
    """The share of the measured edges that end at an account with no collected post."""
    authors_only: Counted | None
    """Without those accounts. None if that changes nothing."""
    affective: dict[str, Affect]


@dataclass(frozen=True, kw_only=True)
class Polarization(Measured):
    """On all the chosen kinds of edge together."""

    kinds: list[str]
    by_type: dict[str, Measured]
    period: Period | None
    by_period: dict[str, Measured]
    """By each period's first day, with the labels held fixed."""
    text_agreement: float | None
    """Of the users with a side both ways, the share for whom text alone gives the same."""
    accounts: list[dict[str, Any]]
    """Each side's most salient retweeted accounts, by valence."""
    websites: list[dict[str, Any]]
    seconds: float


@dataclass(frozen=True)
class Request:
    edges: str | Iterable[str] = ()
    sides: PathLike | None = None
    by: Period | None = None
    sentiment: str | None = None
    shuffles: int | None = None
    random_seed: int = 0


@dataclass
class Gauge:
    """Measures any part of the graph in the same way."""

    partition: Partition
    authors: BoolArray
    text_side: Ints | None
    tones: pl.DataFrame | None
    shuffles: int | None
    seed: int

    def measure(self, ties: pl.DataFrame, part: pl.Expr) -> Measured:
        """A part gets the same shuffles whichever other parts are measured."""
        side, random = self.partition.side, np.random.default_rng(self.seed)
        ties = ties.filter(part)
        everyone = Network.of(ties["source"].to_numpy(), ties["target"].to_numpy()).among(self.partition.included)
        network = everyone.among(side >= 0)
        between_authors = len(network.among(self.authors))
        with threadpool_limits(1), ThreadPoolExecutor(THREADS) as pool:
            observed = pool.submit(self._counted, everyone, side)
            text_only = None if self.text_side is None else pool.submit(self._counted, everyone, self.text_side)
            has_others = between_authors < len(network)
            authors_only = pool.submit(self._counted, everyone.among(self.authors), side) if has_others else None
            streams = random.spawn(self._shuffles_for(len(network)))
            by_chance = list(pool.map(lambda stream: score(network.shuffled(stream), side[network.users]), streams))
        affective = {}
        if self.tones is not None and len(
            tones := self.tones.filter(part).unique(["post", "target"], maintain_order=True)
        ):
            for index, name in enumerate(self.partition.sides):
                affective[name] = affect(tones, side, index, self.text_side, self._shuffles_for(len(tones)), random)
        return Measured(
            **vars(observed.result()),
            shuffled=_mean(by_chance),
            shuffles=len(by_chance),
            text_only=text_only.result() if text_only else None,
            no_posts_share=1 - between_authors / len(network) if len(network) else None,
            authors_only=authors_only.result() if authors_only else None,
            affective=affective,
        )

    def _shuffles_for(self, ties: int) -> int:
        return min(SHUFFLES, math.ceil(SHUFFLED_TIES / max(ties, 1))) if self.shuffles is None else self.shuffles

    def _counted(self, everyone: Network, side: Ints) -> Counted:
        network, sides = everyone.among(side >= 0), self.partition.sides
        side = side[network.users]
        within = np.diag(mixing(network, side, len(sides))) // 2
        return Counted(
            **vars(score(network, side)),
            users=dict(zip(sides, np.bincount(side, minlength=len(sides)).tolist(), strict=True)),
            edges=len(network),
            within=dict(zip(sides, within.tolist(), strict=True)),
            across=len(network) - int(within.sum()),
            undecided_share=1 - len(network) / len(everyone) if len(everyone) else None,
        )


def polarize(graph: Graph, request: Request) -> Polarization:
    elapsed, kinds = stopwatch(), acts.read_kinds(request.edges)
    _check(request, kinds)
    runs, users = Runs(graph), Users(graph)
    load = runs.require("load")
    partition = read_partition(users, request.sides) if request.sides else current_partition(users, runs)
    if not partition.sides:
        raise MissingStepError("no user has a current side. Run `stancegraph run` or `train` first, or give --sides.")

    evidence, tones = Evidence(users), None
    if request.sentiment:
        from stancegraph.polarization.tones import read_tones

        tones = read_tones(users, partition, kinds, request.sentiment, np.random.default_rng(request.random_seed))
    with working("Labelling users by their own words alone"):
        text_side = text_only_sides(users, runs, partition, request.random_seed)
    gauge = Gauge(partition, evidence.authors, text_side, tones, request.shuffles, request.random_seed)

    ties = acts.ties(evidence, kinds)
    present = ties["kind"].unique().sort().to_list()
    parts = [pl.lit(True), *(pl.col("kind") == kind for kind in present if len(present) > 1)]
    overall, *by_type = (gauge.measure(ties, part) for part in track(parts, "Measuring polarization"))
    handles = users.properties("screen_name").to_series().fill_null(users.table["id"])
    result = Polarization(
        **vars(overall),
        kinds=kinds,
        by_type=dict(zip(present, by_type or [overall], strict=False)),
        period=request.by,
        by_period=_by_period(gauge, acts.read_acts(users, kinds), request.by) if request.by else {},
        text_agreement=_agreement(partition.side, text_side),
        accounts=_salient(Bag(evidence.interactions["retweets"], handles), partition, "account"),
        websites=_salient(evidence.domains, partition, "website"),
        seconds=elapsed(),
    )
    settings = vars(request) | {"edges": kinds, "sides": files.described(request.sides)}
    step, basis = ("polarization", partition.run) if partition.run else ("polarization of given sides", load)
    with recording(graph, step, settings | {"labels": basis.id}, [basis]) as run:
        run.result = result
    ensure_influence(graph, evidence)
    return result


def stored_polarization(runs: Runs, partition: Partition) -> Run | None:
    """The current result, if it measured these labels and not those of an earlier stage."""
    run = runs.current("polarization")
    return run if run and partition.run and run.settings["labels"] == partition.run.id else None


def _check(request: Request, kinds: list[str]) -> None:
    if request.by:
        check_choice("by", request.by, Period)
    if (request.shuffles or 0) < 0:
        raise BadInputError("--shuffles is a number of random graphs, from 0 up.")
    if request.sentiment and kinds == ["retweets"]:
        raise BadInputError("--sentiment leaves retweets out, as their tone is not aimed at anyone. Add other --edges.")


def _by_period(gauge: Gauge, dated: pl.DataFrame, by: Period) -> dict[str, Measured]:
    start = pl.col("day").dt.truncate(acts.PERIODS[by])
    periods = dated.drop_nulls("day").with_columns(start=start).sort("start").partition_by("start")
    if not periods:
        log.warning("no interaction has a date, so there is nothing to show by %s.", by)
    measured: dict[dt.date, Measured] = {
        ties["start"][0]: gauge.measure(ties, start == ties["start"][0])
        for ties in track(periods, f"Measuring each {by}")
    }
    return {day.isoformat(): each for day, each in measured.items()}


def _mean(several: list[Scores]) -> Scores:
    values = {name: [value for each in several if (value := getattr(each, name)) is not None] for name in MEASURES}
    means = {name: float(np.mean(found)) for name, found in values.items() if found}
    reasons = {name: several[0].undefined[name] if several else "no shuffles" for name in MEASURES if name not in means}
    return Scores(**means, undefined=reasons)


def _agreement(side: Ints, text_side: Ints | None) -> float | None:
    if text_side is None or not (both := (side >= 0) & (text_side >= 0)).any():
        return None
    return float(np.mean(side[both] == text_side[both]))


def _salient(bag: Bag, partition: Partition, noun: str) -> list[dict[str, Any]]:
    return salience.most_salient(salience.valences(bag, partition), LISTED).rename({"item": noun}).to_dicts()
