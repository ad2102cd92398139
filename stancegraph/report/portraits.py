"""Who is on each side, and what sets the sides apart."""

import numpy as np
import polars as pl

from stancegraph.features.evidence import Bag
from stancegraph.features.vectors import project, side_by_side, tfidf
from stancegraph.features.views import account_views
from stancegraph.lookup import places
from stancegraph.polarization import salience
from stancegraph.report import charts
from stancegraph.report.layout import lay_out
from stancegraph.report.sources import LEAST_USERS, WITHHELD, Figure, Section, Sources

LISTED = 10
MOST_INFLUENTIAL, MIN_INFLUENTIAL_PER_SIDE = 15, 3
MAPPED, LEAST_MAPPED, MAP_DIMENSIONS = 600, 10, 12


def user_map(sources: Sources) -> Section:
    if not sources.sides:
        return Section("The map", [])
    placed, basis = sources.people.drop_nulls(["x", "y", "side"]), "as the clustering placed them"
    if placed.is_empty():
        placed, basis = _placed(sources), "placed by whom they retweet and address and by their hashtags"
    if placed.is_empty():
        return Section("The map", [])
    placed = placed.sort("retweeters", "posts", descending=True)
    named = pl.when(pl.col("account").is_not_null().cum_sum() <= LISTED).then("account")
    table = placed.select(pl.col("x", "y").round(3), "side", account=pl.col("account") if sources.names else named)
    svg = charts.scatter(table.with_columns(series="side", label=named), sources.colours)
    caption = (
        f"The {len(table):,} most active users, {basis}. Users who behave alike lie close together. "
        "The axes mean nothing, and the colours played no part in the placing."
        + sources.note_on_names(placed["account"])
    )
    return Section("The map", [Figure("map", "Map of users", caption, table.sort("x", "y"), svg)])


def portraits(sources: Sources) -> Section:
    if not sources.sides:
        return Section("What sets the sides apart", [])
    figures = [
        *_terms(
            sources, Bag(sources.evidence.hashtags.counts, "#" + sources.evidence.hashtags.items), "hashtag", "used"
        ),
        *_accounts(sources),
        *_terms(sources, sources.evidence.domains, "website", "linked to"),
        *_words(sources),
        *_influence(sources),
    ]
    return Section("What sets the sides apart", figures)


def growth(sources: Sources) -> Section:
    run, figures = sources.runs.current("propagate"), []
    for what in ("users", "hashtags") if run and len(run.figures["rounds"]) > 1 else ():
        assert run
        rows = [(each["round"], side, count) for each in run.figures["rounds"] for side, count in each[what].items()]
        table = pl.DataFrame(rows, ["round", "side", what], orient="row")
        colours = {side: sources.colours.get(side, sources.colours[sources.no_side]) for side in run.settings["sides"]}
        svg = charts.lines(table.select(x="round", series="side", value=what), colours, f"labelled {what}", "round")
        caption = f"Round 1 has the seeds alone. It {'converged' if run.figures['converged'] else 'did not converge'}."
        figures.append(Figure(f"propagation-{what}", f"Labelled {what}, round by round", caption, table, svg))
    if run and not figures:
        reached = ", ".join(f"{users:,} “{side}”" for side, users in run.figures["users"].items())
        return Section(
            "How propagation grew", [], [f"No hashtag joined the seeds, which labelled these users: {reached}."]
        )
    return Section("How propagation grew", figures)


def _placed(sources: Sources) -> pl.DataFrame:
    evidence, people = sources.evidence, sources.people
    activity = np.diff(evidence.addressed().indptr) + np.diff(evidence.hashtags.counts.indptr)
    activity = (activity + people["retweeters"].to_numpy()) * (evidence.authors & sources.partition.included)
    rows = np.argsort(-activity, kind="stable")[: min(MAPPED, np.count_nonzero(activity))]
    views = side_by_side([tfidf(view[rows]) for view in [*account_views(evidence), evidence.hashtags.counts]])
    alike = np.diff(views.indptr) > 0
    if alike.sum() < LEAST_MAPPED:
        return people.clear()
    points = lay_out(project(views[alike], MAP_DIMENSIONS, np.ones(alike.sum(), bool), seed=0))
    placed: pl.DataFrame = people[rows[alike]]
    return placed.with_columns(x=points[:, 0].astype(float), y=points[:, 1].astype(float))


def _terms(sources: Sources, bag: Bag, noun: str, verb: str) -> list[Figure]:
    """Those that few users have are left out. A side that has no others keeps its bars, without their names."""
    is_rare = pl.col("users").sum().over("item") < (1 if sources.names else LEAST_USERS)
    scored = salience.valences(bag, sources.partition).with_columns(is_rare=is_rare)
    top = salience.most_salient(scored.filter(~pl.col("is_rare")), LISTED)
    rare = salience.most_salient(scored.join(top, on="side", how="anti"), LISTED).with_columns(item=None)
    note = f" The names of {noun}s that fewer than {LEAST_USERS} users {verb} are withheld." if len(rare) else ""
    return _salient(sources, pl.concat([top, rare]).drop("is_rare"), noun, f"{noun.title()}s", f"{verb} it.{note}")


def _accounts(sources: Sources) -> list[Figure]:
    """Ranked whether or not they may be named, so that withholding a name changes no bar."""
    people = sources.people
    scored = salience.valences(Bag(sources.evidence.interactions["retweets"], people["id"]), sources.partition)
    top = salience.most_salient(scored, LISTED)
    top = top.with_columns(item=people["account"].gather(places(top["item"], people["id"])))
    return _salient(sources, top, "account", "Retweeted accounts", f"retweeted it.{sources.note_on_names(top['item'])}")


def _salient(sources: Sources, top: pl.DataFrame, noun: str, title: str, ending: str) -> list[Figure]:
    """A panel of each side's most salient `item`s, which are null where withheld. `ending` ends the caption."""
    if top.is_empty():
        return []
    top = top.with_columns(pl.col("item").fill_null(WITHHELD))
    caption = (
        f"Each {noun} is at least three times as common on its side as elsewhere (valence of "
        f"{salience.LEAST_VALENCE} or more). Bars count the side's users who {ending}"
    )
    caption += "".join(f" No {noun} sets “{side}” apart." for side in sources.sides if side not in top["side"])
    svg = charts.panels(
        top.select(series="side", label="item", value="users").sort("value", descending=True, maintain_order=True),
        sources.colours,
    )
    return [Figure(f"{noun}s", title, caption, top.rename({"item": noun}), svg)]


def _words(sources: Sources) -> list[Figure]:
    if not (trained := sources.runs.current("train")):
        return []
    stored = sources.graph.run("results/terms", id=trained.id)[0]
    weights = np.reshape(stored["weights"], (-1, len(sources.sides)))
    ranked = np.sort(weights, axis=1)
    table = pl.DataFrame(
        {
            "word": pl.Series(stored["terms"], dtype=pl.String).str.extract(r"^word (.+)"),
            "side": pl.Series(sources.sides).gather(weights.argmax(axis=1)),
            "weight": ranked[:, -1] - ranked[:, -2],
        }
    )
    table = table.drop_nulls().sort("side", -pl.col("weight"), "word")
    if not len(table := table.filter(pl.int_range(pl.len()).over("side") < LISTED)):
        return []
    svg = charts.panels(table.select(series="side", label="word", value="weight"), sources.colours, "{:.2f}".format)
    caption = "The words that weigh most for each side over the next likeliest, in the model of users' own text."
    return [Figure("words", "Words", caption, table, svg)]


def _influence(sources: Sources) -> list[Figure]:
    ranked = sources.people.drop_nulls(["influence", "side"]).sort(-pl.col("influence"), "id")
    place = pl.int_range(pl.len())
    top = ranked.filter((place < MOST_INFLUENTIAL) | (place.over("side") < MIN_INFLUENTIAL_PER_SIDE))
    if top.is_empty():
        return []
    table = top.select(pl.col("account").fill_null(WITHHELD), "side", "influence", "retweeters")
    notes = pl.Series([f"{value:,.2f}" for value in table["influence"]])
    svg = charts.bars(
        table.select(label="account", series="side", value="influence", note=notes), sources.colours, True
    )
    caption = (
        f"PageRank on the graph of who retweets, mentions, answers and quotes whom: the top {MOST_INFLUENTIAL}, "
        f"and at least {MIN_INFLUENTIAL_PER_SIDE} of each side.{sources.note_on_names(top['account'])}"
    )
    return [Figure("influence", "The most influential accounts", caption, table, svg)]
