"""The `sample` step: a blind sheet of users for people to code."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from stancegraph.cypher.graph import Graph
from stancegraph.cypher.runs import Runs, recording
from stancegraph.cypher.users import Users
from stancegraph.database.files import OwnFiles
from stancegraph.database.paths import expand_home
from stancegraph.errors import BadInputError
from stancegraph.loaders.sources import PathLike
from stancegraph.loaders.spreadsheet import write_csv
from stancegraph.text import no_side
from stancegraph.validation import draws
from stancegraph.validation.meanings import meanings, numbered_by, with_neutral
from stancegraph.validation.posts import POSTS_A_USER, popular_posts
from stancegraph.validation.scores import indexes
from stancegraph.validation.sheet import write_workbook

MOST_USERS = 100_000


@dataclass(frozen=True)
class Stratum:
    stance: str
    authors: int
    drawn: int


@dataclass(frozen=True)
class Sampled:
    users: int
    strata: list[Stratum]
    answers: list[str]
    xlsx: Path
    csv: Path


def sample(graph: Graph, size: int, out: PathLike | None, described: Mapping[str, str], seed: int) -> Sampled:
    xlsx, csv = _free_paths(expand_home(out) if out else graph.folder.path / "sample")
    runs = Runs(graph)
    trained, answers, users = runs.require("train"), with_neutral(meanings(runs, described)), Users(graph)
    authors = (
        users.table.hstack(users.properties("stance", "excluded"))
        .filter(pl.col("posts") > 0, pl.col("excluded").is_null())
        .select("node", "id", stratum=pl.col("stance").fill_null(no_side(trained.figures["sides"])))
        .with_columns(population=pl.len().over("stratum"))
    )
    names = authors["stratum"].unique().sort().to_list()
    if not (least := draws.LEAST_A_STRATUM * len(names)) <= size <= MOST_USERS:
        raise BadInputError(f"--size must be from {least}, two users for each stance, to {MOST_USERS:,}.")
    drawn = authors[draws.draw(indexes(authors["stratum"], names), size, seed)]
    drawn = drawn.with_columns(draws.codes(drawn.drop("node"))).sort("code")  # which shuffles the strata
    sheet = _sheet(users, drawn)

    clustering, name = numbered_by(runs), drawn["code"][0][: draws.SAMPLE_LETTERS]
    settings = {"size": size, "random_seed": seed, "name": name, "clustering": clustering and clustering.id}
    settings |= {"answers": answers, "files": [_from_study(path, graph.folder.path) for path in (xlsx, csv)]}
    with recording(graph, "sample", settings, [trained]) as run:
        graph.write("validate/write_draws", drawn.drop("id"))
        for path in (xlsx, csv):
            _write(sheet, answers, path, graph.folder.own_files)
        strata = [Stratum(*row) for row in drawn.group_by("stratum", "population").len().sort("stratum").rows()]
        run.result = result = Sampled(len(drawn), strata, list(answers), xlsx, csv)
    return result


def rewrite_sheets(graph: Graph) -> list[Path]:
    """Write each sample's sheets again from the graph as it is now. Returns the edited ones, which are left."""
    users, own_files, edited = Users(graph), graph.folder.own_files, []
    samples = {
        graph.folder.path / file: run.settings
        for run in Runs(graph).all
        if run.step == "sample"
        for file in run.settings.get("files") or filter(None, map(run.figures.get, ("xlsx", "csv")))
    }
    for path, settings in samples.items():
        if path in own_files:
            drawn = draws.stored_draws(users).filter(sample=settings["name"]).sort("code")
            sheet = _sheet(users, drawn.with_columns(node=users.table["node"][drawn["row"]]))
            _write(sheet, settings["answers"], path, own_files)
        else:
            own_files.delete(path)  # only the drafts of a `sample` that was killed
            edited += [path] if path.exists() else []
    return edited


def _write(sheet: pl.DataFrame, answers: Mapping[str, str], path: Path, own_files: OwnFiles) -> None:
    with own_files.writing(path) as draft:
        if path.suffix == ".xlsx":
            write_workbook(sheet, answers, draft)
        else:
            write_csv(sheet, draft)


def _from_study(path: Path, study: Path) -> str:
    """The path from the study's folder if it lies there, so that it holds when the study is moved."""
    path = path.resolve()
    return str(path.relative_to(study) if path.is_relative_to(study) else path)


def _free_paths(out: Path) -> tuple[Path, Path]:
    stem = out.stem if out.suffix.lower() in (".xlsx", ".csv") else out.name
    if out.is_dir():
        out, stem = out / "sample", "sample"
    paths = out.with_name(f"{stem}.xlsx"), out.with_name(f"{stem}.csv")
    if not out.parent.is_dir():
        raise BadInputError(f"there is no folder {out.parent}. Make it, or choose another --out.")
    if taken := [path for path in paths if path.exists()]:
        raise BadInputError(f"{taken[0]} is there already, and may hold a coder's answers. Move it, or give --out.")
    return paths


def _sheet(users: Users, drawn: pl.DataFrame) -> pl.DataFrame:
    """No id, handle or prediction: only a code, room for the answer, and the posts."""
    pages = popular_posts(users.where(pl.col("node").is_in(drawn["node"].implode())), POSTS_A_USER)
    no_posts = pl.DataFrame(schema={"node": pl.Int64, "text": pl.String, "shown": pl.String})
    posts = pl.concat([no_posts, *pages]).group_by("node").agg("shown")
    table = drawn.join(posts, on="node", how="left", maintain_order="left")
    most = int(table.select(pl.col("shown").list.len().max()).item() or 0)
    shown = {f"post {place + 1}": pl.col("shown").list.get(place, null_on_oob=True) for place in range(most)}
    return table.select("code", stance=pl.lit(None, pl.String), notes=pl.lit(None, pl.String), **shown)
