"""Loads that would quietly merge or mix up posts, refused before they do."""

from collections.abc import Mapping
from typing import Any

import polars as pl

from stancegraph.cypher.graph import Graph
from stancegraph.cypher.runs import Runs
from stancegraph.errors import BadInputError
from stancegraph.loaders.identity import HANDLE_ONLY

ROW_NUMBER_DIGITS = 8
_CLAIM = dict.fromkeys(["id", "author_id", "author_handle", "text"], pl.String)


def check_ids_are_not_row_numbers(posts: pl.LazyFrame, graph: Graph | None) -> None:
    """Two tables that each number their rows from 1 give one id to different posts. `graph` has the earlier ones."""
    claims = posts.filter(pl.col("id").str.len_bytes() <= ROW_NUMBER_DIGITS).select(list(_CLAIM)).collect()
    if graph and len(claims):
        stored = graph.table("load/stored_claims", _CLAIM, ids=claims["id"].unique().to_list(), handle_only=HANDLE_ONLY)
        claims = pl.concat([claims, stored])

    def differ(values: pl.Expr) -> pl.Expr:
        return values.drop_nulls().n_unique() > 1

    handles_differ = pl.col("author_id").has_nulls() & differ(pl.col("author_handle").str.to_lowercase())
    clashes = claims.group_by("id").agg(clash=(differ(pl.col("author_id")) | handles_differ) & differ(pl.col("text")))
    if (first := clashes.filter("clash")["id"].min()) is not None:
        raise BadInputError(
            f"the id {first!s} stands for different posts by different authors, so it seems to be a row number. "
            "Pass over that column with --column id=none."
        )


def check_read_as_before(graph: Graph, settings: Mapping[str, Any]) -> None:
    """A file that is read again in another way would leave a mixture of both readings."""
    names = {file["sha256"]: file["name"] for file in settings["inputs"] if file["sha256"]}
    columns = {file["sha256"]: file["columns"] for file in settings["inputs"]}
    for run in Runs(graph).all:
        for file in run.settings["inputs"] if run.step == "load" else []:
            orders = {run.settings["date_order"], settings["date_order"]} - {None}
            if file["sha256"] in names and (file["columns"] != columns[file["sha256"]] or len(orders) > 1):
                raise BadInputError(
                    f"{names[file['sha256']]} is already in this study, read with another --column or --date-order. "
                    "To read it differently, load it into a new study."
                )
