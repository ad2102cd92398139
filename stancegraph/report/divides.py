"""Who talks to whom, and how polarized that makes the debate."""

import datetime as dt
from typing import Any

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from stancegraph.database.browser import UNDECIDED_COLOUR
from stancegraph.features.vectors import by_group
from stancegraph.polarization.measures import MEASURES
from stancegraph.polarization.polarize import stored_polarization
from stancegraph.report import charts
from stancegraph.report.sources import Figure, Section, Sources
from stancegraph.report.svg import INK

Stored = dict[str, Any]
"""A `polarize.Measured`, as its run keeps it."""

LEAST_TIES = 30
_BASES = {"observed": INK, "labels from text alone": "#7B4FA3", "shuffled graph": UNDECIDED_COLOUR}


def conversations(sources: Sources) -> Section:
    partition, rows = sources.partition, []
    included = np.flatnonzero(partition.included)
    shape = len(partition.side), len(sources.colours)
    member = csr_array((np.ones(len(included)), (included, partition.side[included] % shape[1])), shape=shape)
    for kind, counts in sources.evidence.interactions.items():
        sums = (by_group(counts, partition.side, len(partition.sides)) @ member).toarray()
        rows += [(kind, sources.sides[i], list(sources.colours)[j], int(sums[i, j])) for i, j in np.argwhere(sums)]
    if not rows:
        return Section("Who talks to whom", [])
    table = pl.DataFrame(rows, ["kind", "from_side", "to_side", "count"], orient="row")
    chart = table.select(
        group=pl.col("kind").str.to_titlecase() + " by", label="from_side", series="to_side", value="count"
    )
    caption = "Each bar holds one side's interactions, coloured by the side of the user that they were aimed at."
    figure = Figure(
        "interactions", "Where attention goes", caption, table, charts.proportions(chart, sources.colours, "in all")
    )
    return Section("Who talks to whom", [figure])


def polarization(sources: Sources) -> Section:
    run = stored_polarization(sources.runs, sources.partition)
    if not run or not run.figures["edges"]:
        return Section("Polarization", [])
    whole = run.figures
    parts = ({"all together": whole} if len(whole["by_type"]) > 1 else {}) | whole["by_type"]
    figures = [_measures(parts), _counts(parts), *_over_time(whole), *_affective(whole)]
    return Section("Polarization", figures, [_summary(whole)])


def _summary(whole: Stored) -> str:
    text = (
        f"Of the {whole['edges']:,} ties between users who have a side, {whole['across'] / whole['edges']:.1%} cross "
        f"between sides. Left out for an undecided end are {whole['undecided_share']:.0%} of all ties. "
        f"{_without_posts(whole)}"
        "Labels learnt from a graph make that same graph look polarized, "
    )
    if whole["text_agreement"] is None or whole["text_only"]["ei"] is None:
        return text + "and here too few ties join users whose own words give them a side to check that."
    return text + (
        "so each measure is also given under labels from users' own words alone. Those agree with the study's for "
        f"{whole['text_agreement']:.0%} of the users who have both, and their errors pull each measure towards chance."
    )


def _without_posts(whole: Stored) -> str:
    if not whole.get("no_posts_share"):
        return ""
    text = f"Of the measured ties, {whole['no_posts_share']:.0%} end at an account with no collected post"
    rwc = whole["authors_only"]["rwc"]
    return f"{text}. " if rwc is None else f"{text}, and among authors alone random-walk controversy is {rwc:.2f}. "


def _three_ways(part: Stored, measure: str) -> list[tuple[str, float | None]]:
    values = part[measure], (part["text_only"] or {}).get(measure), part["shuffled"][measure]
    return list(zip(_BASES, values, strict=True))


def _measures(parts: dict[str, Stored]) -> Figure:
    rows = [
        (title, name, *each)
        for measure, title in MEASURES.items()
        for name, part in parts.items()
        for each in _three_ways(part, measure)
    ]
    schema = dict.fromkeys(["measure", "edges", "basis"], pl.String) | {"value": pl.Float64}
    table = pl.DataFrame(rows, schema, orient="row")
    chart = table.select("value", group="measure", label="edges", series="basis")
    reasons = sorted({reason for part in parts.values() for reason in part["undefined"].values()})
    counts = [part["shuffles"] for part in parts.values()]
    shuffles = counts[0] if len(set(counts)) == 1 else f"{min(counts)} to {max(counts)}"
    caption = (
        f"Shuffled values are means over {shuffles} random graphs in which every user keeps their side and their "
        "number of ties." + (f" A measure is undefined where {', or where '.join(reasons)}." if reasons else "")
    )
    svg = charts.dots(chart, _BASES, "full segregation is -1 for the E-I index, and towards +1 for the others")
    return Figure("polarization", "Observed, beside chance and text alone", caption, table, svg)


def _counts(parts: dict[str, Stored]) -> Figure:
    rows = [
        {
            "edges": name,
            "users": sum(part["users"].values()),
            "ties within a side": sum(part["within"].values()),
            "ties across": part["across"],
            "share left out": part["undecided_share"],
            "share left out under text alone": (part["text_only"] or {}).get("undecided_share"),
        }
        for name, part in parts.items()
    ]
    caption = (
        "A tie joins two users, however often and whichever way they interact. One with an undecided end is left out."
    )
    return Figure("polarization-counts", "What was measured", caption, pl.DataFrame(rows))


def _over_time(whole: Stored) -> list[Figure]:
    if sum(part["ei"] is not None and part["edges"] >= LEAST_TIES for part in whole["by_period"].values()) < 2:
        return []
    period = whole["period"]
    rows = [
        (dt.date.fromisoformat(day), part["edges"], measure, *each)
        for day, part in whole["by_period"].items()
        for measure in MEASURES
        for each in _three_ways(part, measure)
    ]
    schema = {period: pl.Date, "ties": pl.Int64, "measure": pl.String, "basis": pl.String, "value": pl.Float64}
    table = pl.DataFrame(rows, schema, orient="row")
    chart = table.filter(pl.col("ties") >= LEAST_TIES, measure="ei").select(
        "value", x=pl.col(period).dt.epoch("s"), series="basis"
    )
    caption = (
        "The labels are held fixed. At -1 no tie crosses between sides. "
        f"The CSV has every measure, and also the {period}s with fewer than {LEAST_TIES} ties."
    )
    return [
        Figure(
            "polarization-over-time", f"E-I index by {period}", caption, table, charts.lines(chart, _BASES, "E-I index")
        )
    ]


def _affective(whole: Stored) -> list[Figure]:
    rows = [
        {
            "side": side,
            "valence": tone["valence"],
            "95% interval": "{:.2f} to {:.2f}".format(*tone["interval"]) if tone["interval"] else "not a sample",
            "shuffled": tone["shuffled"],
            "text alone": tone["text_only"],
            "to own side": tone["inward"],
            "to others": tone["outward"],
        }
        for side, tone in whole["affective"].items()
    ]
    caption = (
        "From the sentiment of posts that mention, answer or quote someone. Valence runs from -1 to 1, "
        "and is positive where a side is more hostile to the others than to itself."
    )
    return [Figure("affective", "Tone towards the other side", caption, pl.DataFrame(rows))] if rows else []
