"""The study's users as the rows of every matrix, in the order of their ids whatever the order of loading."""

from collections.abc import Iterator
from typing import Any

import polars as pl

from stancegraph.cypher.graph import Graph, Schema
from stancegraph.progress import working

COLUMNS: Schema = {
    **dict.fromkeys(["user_id", "screen_name", "name", "description", "location"], pl.String),
    **dict.fromkeys(["stance", "leaning", "heuristic_stance", "seed_stance"], pl.String),
    **dict.fromkeys(["training_stance", "training_source", "gold_stance", "zeroshot_stance"], pl.String),
    **dict.fromkeys(["confidence", "x", "y", "influence"], pl.Float64),
    **dict.fromkeys(["posts", "cluster"], pl.Int64),
    "handles": pl.List(pl.String),
    "support": pl.List(pl.Float64),
    "excluded": pl.Boolean,
}


class Users:
    def __init__(self, graph: Graph, table: pl.DataFrame | None = None) -> None:
        if table is None:
            table = graph.table("export/user_nodes", {"node": pl.Int64, "id": pl.String, "posts": pl.Int64})
        self.graph = graph
        self.table = table.sort("id")
        """`node` (Neo4j's internal id), `id` and `posts`."""

    def __len__(self) -> int:
        return len(self.table)

    def where(self, keep: pl.Series | pl.Expr) -> "Users":
        return Users(self.graph, self.table.filter(keep))

    def row_of(self, nodes: pl.Series) -> pl.Series:
        """Null for a node that is not among these users."""
        return nodes.replace_strict(self.table["node"], pl.int_range(len(self), eager=True), default=None)

    def pages(self, query: str, schema: Schema, /, **parameters: Any) -> Iterator[pl.DataFrame]:
        """The pages of a query that takes `$nodes` and returns a `node` on each row."""
        return self.graph.pages(query, {"node": pl.Int64, **schema}, self.table, **parameters)

    def read(self, query: str, schema: Schema, /, **parameters: Any) -> pl.DataFrame:
        """All the `pages`, with each node's `row` in its place."""
        return self.with_rows(self.graph.whole(query, {"node": pl.Int64, **schema}, self.table, **parameters))

    def with_rows(self, table: pl.DataFrame) -> pl.DataFrame:
        return table.with_columns(row=self.row_of(table["node"]).cast(pl.Int32)).drop("node")

    def properties(self, *names: str) -> pl.DataFrame:
        """Some of `COLUMNS` as they are stored, one row a user."""
        return self.read("export/users", {name: COLUMNS[name] for name in names}).sort("row").drop("row")

    def write(self, results: pl.DataFrame) -> None:
        """Store a column for each property, one row a user. Only users for whom something changes are written."""
        with working("Writing the results to Neo4j"):
            stored = self.properties(*results.columns)
            changed = results.select(pl.struct(pl.all())).to_series().ne_missing(stored.to_struct())
            rows = results.select(node=self.table["node"], results=pl.struct(pl.all())).filter(changed)
            self.graph.write("results/write_users", rows.sort("node"))

    def find(self, user_ids: pl.Series, handles: pl.Series) -> pl.Series:
        """The row of each user, named by id or else by any handle that only they have had. Null if unknown."""
        rows = pl.int_range(len(self), eager=True)
        found = user_ids.replace_strict(self.table["id"], rows, default=None, return_dtype=pl.Int64)
        wanted = handles.str.strip_chars_start("@").str.to_lowercase()
        if (found.is_null() & wanted.is_not_null()).any():
            known = self.properties("handles").with_columns(row=rows).explode("handles").drop_nulls()
            known = known.filter(pl.col("handles").is_unique())
            found = found.fill_null(wanted.replace_strict(known["handles"], known["row"], default=None))
        return found.alias("row")
