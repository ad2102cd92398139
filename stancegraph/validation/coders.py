"""Coders' answers: filled sheets from `sample`, or any file of users and their sides."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import polars as pl

from stancegraph.cypher.runs import Runs
from stancegraph.cypher.users import Users
from stancegraph.database.paths import expand_home
from stancegraph.errors import BadInputError
from stancegraph.labels import files
from stancegraph.labels.sides import Sides
from stancegraph.loaders.sources import PathLike
from stancegraph.loaders.spreadsheet import LINE
from stancegraph.progress import log
from stancegraph.text import counted
from stancegraph.validation.draws import stored_draws
from stancegraph.validation.meanings import numbered_by

_OPTIONAL = {"code": "code", "coder": "coder annotator rater"}


def read_coders(paths: Sequence[PathLike], users: Users, answers: Sequence[str]) -> pl.DataFrame:
    """The `row`, `name`, `sample`, `coder` and `stance` of each answer.

    Each file is one coder's, unless it has a coder column.
    """
    resolved, stems = [expand_home(path).resolve() for path in paths], [Path(path).stem for path in paths]
    if twice := [path for path in resolved if resolved.count(path) > 1]:
        raise BadInputError(f"{twice[0]} is given twice, so a coder would agree with themselves. Give it once.")
    names = stems if len(set(stems)) == len(stems) else map(str, paths)
    table = pl.concat(_read_file(path, name, users, answers) for path, name in zip(paths, names, strict=True))
    parts = table.partition_by("coder")
    for part in parts:  # one coder's answers may lie in several files
        files.one_label_each(part, " and ".join(part["file"].unique(maintain_order=True)))
    table = table.unique(["row", "coder"], keep="first", maintain_order=True)
    return table.select("row", "sample", "coder", "stance", name=pl.coalesce("screen_name", "user_id"))


def read_listed(path: PathLike, users: Users, more: Mapping[str, str]) -> pl.DataFrame:
    """A file that names users by id, handle or a sample's code, with their `row` and the code's `sample`.

    A sample's codes come first, since a coder may add a column of their own called "id" or "user".
    """
    needs = [[*files.USER, "code"], *([name] for name in more)]
    table = files.read_columns(path, {**files.USER, **_OPTIONAL, **more}, needs)
    drawn = stored_draws(users).select("code", "row", "sample")
    table = table.with_columns(pl.col("code").str.to_uppercase())
    table = table.join(drawn, on="code", how="left", maintain_order="left")
    if table["row"].is_null().all() and any(table[name].count() for name in files.USER):
        return files.locate(files.read_users(path, more).hstack(table.select("coder", "sample")), users, path)

    unknown = table.filter(pl.col("row").is_null())
    examples = ", ".join(f"{code or 'a blank'} (line {line})" for line, code in unknown[LINE, "code"].head(5).rows())
    if len(unknown) == len(table):
        raise BadInputError(f"no code of {path} is from a sample of this study: {examples}. Check --study.")
    if len(unknown):
        log.warning("%s has %s of no user in this study: %s", path, counted(len(unknown), "code"), examples)
    return table.drop_nulls("row").with_columns(screen_name="code").drop("code")


def _read_file(path: PathLike, coder: str, users: Users, answers: Sequence[str]) -> pl.DataFrame:
    listed, known = read_listed(path, users, files.STANCE), Sides(answers)
    table = listed.drop_nulls("stance")
    if table.is_empty():
        raise BadInputError(f"{path} has no answers. Fill in its stance column with: {', '.join(answers)}.")
    if len(table) < len(listed):
        first = listed.filter(pl.col("stance").is_null())[LINE][0]
        log.warning("%s has no answer in %s, from line %d.", path, counted(len(listed) - len(table), "row"), first)
    if 0 < table["coder"].null_count() < len(table):
        first = table.filter(pl.col("coder").is_null())[LINE][0]
        raise BadInputError(f"{path}, line {first}: this answer has no coder, though others have. Fill in that column.")
    _check_numbering(table["sample"], users, path)
    spelt = {}
    for line, name in table.select(LINE, "stance").unique("stance", keep="first", maintain_order=True).rows():
        spelt[name] = known.find(name)
        if not spelt[name]:
            raise BadInputError(f'{path}, line {line}: "{name}" is not a side. Use: {", ".join(answers)}.')
    return table.select(
        *(LINE, "row", "user_id", "screen_name", "sample"),
        pl.col("stance").replace_strict(spelt),
        pl.col("coder").fill_null(coder),
        file=pl.lit(str(path)),
    )


def _check_numbering(samples: pl.Series, users: Users, path: PathLike) -> None:
    """Answers like "group 0" hold only for the clustering that they were given under."""
    runs = Runs(users.graph)
    drawn_under = {run.settings["name"]: run.settings["clustering"] for run in runs.all if run.step == "sample"}
    if (now := numbered_by(runs)) and set(map(drawn_under.get, samples.unique())) - {None, now.id}:
        raise BadInputError(
            f"{path} was coded under an earlier clustering, whose numbers meant other groups. "
            "Name the clusters with `stancegraph cluster --name`, train, and put those names in the sheet."
        )
