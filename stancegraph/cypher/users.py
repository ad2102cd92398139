"""The study's users as the rows of every matrix, in the order of their ids whatever the order of loading."""

from collections.abc import Iterator
from typing import Any

import polars as pl

from stancegraph.cypher.graph import Graph, Schema
from stancegraph.lookup import places
from stancegraph.progress import working

COLUMNS: Schema = {
    **dict.fromkeys(["user_id", "screen_name", "name", "description", "location"], pl.String),
    **dict.fromkeys(["stance", "leaning", "heuristic_stance", "seed_stance"], pl.String),
    **dict.fromkeys(["training_stance", "training_source", "gold_stance", "zeroshot_stance"], pl.String),
    **dict.fromkeys(["confidence", "x", "y", "influence"], pl.Float64),
    **dict.fromkeys(["posts", "cluster", "ring"], pl.Int64),
    "handles": pl.List(pl.String),
    "support": pl.List(pl.Float64),
    **dict.fromkeys(["excluded", "outsider"], pl.Boolean),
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
        return places(nodes, self.table["node"]).cast(pl.Int64).alias(nodes.name)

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
        table = self.table.select(user_id="id", posts="posts")
        if stored := {f"user.{name}": COLUMNS[name] for name in names if name not in table}:
            table = table.hstack(self.read("export/users", stored).sort("row").rename(lambda name: name.split(".")[-1]))
        return table.select(names)

    def write(self, results: pl.DataFrame) -> None:
        """Store a column for each property, one row a user, in place of what any user of the study had.

        The old values go first, so that even a write cut short leaves no mixture of old and new.
        """
        with working("Writing the results to Neo4j"):
            self.graph.run_in_batches("results/clear_users", blank=dict.fromkeys(results.columns))
            rows = results.select(node=self.table["node"], results=pl.struct(pl.all()))
            has_any = results.select(pl.any_horizontal(pl.all().is_not_null())).to_series()
            self.graph.write("results/write_users", rows.filter(has_any).sort("node"))

    def find(self, user_ids: pl.Series, handles: pl.Series) -> pl.Series:
        """The row of each user, named by id or else by any handle that only they have had. Null if unknown."""
        found = places(user_ids, self.table["id"])
        wanted = handles.str.strip_chars_start("@").str.to_lowercase()
        if (found.is_null() & wanted.is_not_null()).any():
            known = self.properties("handles").with_row_index("row").explode("handles").drop_nulls()
            known = known.filter(pl.col("handles").is_unique())
            found = found.fill_null(known["row"].gather(places(wanted, known["handles"])))
        return found.cast(pl.Int64).alias("row")
