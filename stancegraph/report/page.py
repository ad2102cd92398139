"""The report: one HTML file with no script, which opens offline."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

import polars as pl
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from stancegraph.cypher.graph import Graph
from stancegraph.cypher.users import Users
from stancegraph.labels import files
from stancegraph.loaders.sources import PathLike
from stancegraph.loaders.spreadsheet import defused
from stancegraph.polarization.influence import ensure_influence
from stancegraph.polarization.polarize import Period, Request, polarize, stored_polarization
from stancegraph.progress import stopwatch, working
from stancegraph.report import divides, finding, portraits, timelines
from stancegraph.report.methods import methods
from stancegraph.report.sources import Sources
from stancegraph.report.svg import plain


@dataclass(frozen=True)
class Reported:
    path: Path
    sections: list[str]
    seconds: float


def report(graph: Graph, names: bool, public: PathLike | None) -> Reported:
    """Compute what the study lacks of polarization and influence, and write the page."""
    graph.folder.own_files.check(graph.folder.report)
    elapsed, sources = stopwatch(), Sources(graph)
    public_ids = _listed_ids(sources.users, public) if public else []
    if sources.sides and not stored_polarization(sources.runs, sources.partition):
        scored = sources.runs.current("sentiment")
        polarize(
            graph,
            Request(
                by=_period(timelines.hourly_posts(sources)), sentiment=scored.settings["model"] if scored else None
            ),
        )
    else:
        ensure_influence(graph)
    written = write_report(graph, names, public_ids)
    return Reported(written.path, written.sections, elapsed())


def write_report(graph: Graph, names: bool = False, public: Sequence[str] = ()) -> Reported:
    """From stored results only. It names the users whose ids are `public`, or with `names` any."""
    elapsed, path = stopwatch(), graph.folder.report
    with working("Writing the report"):
        sources = Sources(graph, names, public)
        hourly = timelines.hourly_posts(sources)
        sections = [
            finding.sizes(sources),
            portraits.user_map(sources),
            portraits.portraits(sources),
            portraits.growth(sources),
            divides.conversations(sources),
            timelines.timelines(sources, hourly),
            divides.polarization(sources),
            finding.validation(sources),
        ]
        sections = [section for section in sections if section.figures or section.paragraphs]
        page = (
            _environment()
            .get_template("report.html")
            .render(
                study=graph.folder.path.name,
                generated=graph.folder.settings.generated,
                posts=sources.authors["posts"].sum(),
                dates=(hourly["hour"].min(), hourly["hour"].max()),
                headline=finding.headline(sources),
                verdict=finding.verdict(sources),
                warnings=finding.warnings(sources),
                sections=sections,
                methods=methods(sources),
                names=names,
                public=public,
            )
        )
        with graph.folder.own_files.writing(path) as draft:
            draft.write_bytes(page.encode())
    return Reported(path, [section.title for section in sections], elapsed())


def _listed_ids(users: Users, path: PathLike) -> list[str]:
    rows = files.locate(files.read_accounts(path), users, path)["row"]
    return users.table["id"].gather(rows.unique()).to_list()


def _period(hourly: pl.DataFrame) -> Period | None:
    days = (max(hourly["hour"]) - min(hourly["hour"])).days if len(hourly) else 0
    return "month" if days > 300 else "week" if days > 40 else "day" if days else None


def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        finalize=lambda value: value if isinstance(value, Markup) else plain(value),
    )
    environment.filters |= {"address": _address, "csv": _csv, "cell": _cell, "prose": _prose}
    return environment


def _address(content: str, media_type: str) -> str:
    """A link that holds the file itself."""
    return f"data:{media_type};charset=utf-8,{quote(str(content), safe=' =:/,@')}"


def _csv(table: pl.DataFrame) -> str:
    return table.with_columns(defused()).write_csv(float_precision=4, datetime_format="%Y-%m-%dT%H:%MZ")


def _cell(value: object) -> str:
    if isinstance(value, int | float):
        return f"{value:,}" if isinstance(value, int) else f"{value:.3f}"
    return "undefined" if value is None else str(value)


def _prose(text: str) -> Markup:
    """Commands in backticks as code."""
    return Markup(re.sub(r"`([a-z -]+)`", r"<code>\1</code>", str(escape(plain(text)))))
