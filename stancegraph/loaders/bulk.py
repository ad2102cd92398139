"""A new study's tables, written through Neo4j's offline importer."""

from collections.abc import Iterable
from pathlib import Path

import polars as pl
from polars._typing import PolarsDataType

from stancegraph.database.folder import FORMAT
from stancegraph.database.importer import replace_database
from stancegraph.database.server import EmbeddedServer
from stancegraph.loaders import counts
from stancegraph.loaders.entities import domain
from stancegraph.loaders.tables import REFERENCE_TYPES, TWEET_PROPERTIES, Tables
from stancegraph.progress import working

ARRAY_SEPARATOR = "\x1f"


def write(tables: Tables, server: EmbeddedServer, folder: Path) -> None:
    with working("Writing the import files"):
        files = _ImportFiles(folder)
        files.add_all(tables, server.folder.settings.id)
    with working("Importing into Neo4j"):
        replace_database(server, folder, files.nodes, files.relationships, ARRAY_SEPARATOR)


class _ImportFiles:
    """Numbers the nodes, and writes a CSV file for each label and each type of relationship."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.nodes: list[str] = []
        self.relationships: list[str] = []
        self._numbered = 0

    def add_all(self, tables: Tables, study_id: str) -> None:
        self._add_nodes("Study", [self._number(pl.DataFrame({"id": study_id, "format": FORMAT}))])
        users = self._number(tables.users)
        hashtags = self._number(tables.edges["TAGS"].select(name=pl.col("end").unique().sort()))
        links = self._number(tables.edges["CONTAINS"].select(url=pl.col("end").unique().sort()))
        first_tweet = self._numbered
        tweets = self._number(tables.tweets.select("id", "origin", "promoted", user=_lookup("author", users, "id")))

        ends = {"TAGS": (hashtags, "name"), "MENTIONS": (users, "id"), "CONTAINS": (links, "url")}
        acts = []
        for name, edges in tables.edges.items():
            edges = edges.select("tweet", end=_lookup("end", *ends.get(name, (tweets, "id"))))
            self._add_relationships(name, edges.select(pl.col("tweet") + first_tweet, "end"))
            if name != "CONTAINS":
                by = tweets.select("user", "promoted")[edges["tweet"]]
                about = tweets["user"][edges["end"] - first_tweet] if name in REFERENCE_TYPES.values() else edges["end"]
                acts.append(by.lazy().with_columns(type=pl.lit(name), object=about))
        summed = counts.count(tweets.lazy(), pl.concat(acts))
        self._add_relationships("POSTS", tweets.select("user", "node").drop_nulls())
        self._add_relationships("USES", summed.uses)
        self._add_relationships("INTERACTS", summed.interacts)

        users = users.join(summed.posts, left_on="node", right_on="user", how="left", maintain_order="left")
        self._add_nodes("User", [users.with_columns(pl.col("posts").fill_null(0))])
        self._add_nodes("Hashtag", [hashtags])
        self._add_nodes("Link", [links.with_columns(domain=domain(pl.col("url")))])
        numbered = (pl.col("tweet") + first_tweet).alias("node")
        self._add_nodes(
            "Tweet",
            (batch.select(numbered, *TWEET_PROPERTIES, "text", "created_at") for batch in tables.tweets_with_text()),
        )

    def _number(self, nodes: pl.DataFrame) -> pl.DataFrame:
        self._numbered += len(nodes)
        return nodes.with_row_index("node", self._numbered - len(nodes))

    def _add_nodes(self, label: str, batches: Iterable[pl.DataFrame]) -> None:
        self.nodes.append(f"{label}={label}.csv")
        self._write(label, batches, {"node": ":ID"})

    def _add_relationships(self, name: str, rows: pl.DataFrame) -> None:
        self.relationships.append(f"{name}={name}.csv")
        self._write(name, [rows], dict(zip(rows.columns, (":START_ID", ":END_ID"), strict=False)))

    def _write(self, name: str, batches: Iterable[pl.DataFrame], keys: dict[str, str]) -> None:
        with (self.folder / f"{name}.csv").open("wb") as file:
            for number, batch in enumerate(batches):
                header = {column: keys.get(column) or column + _suffix(kind) for column, kind in batch.schema.items()}
                joined = (
                    pl.col(pl.List(pl.String), pl.List(pl.Int64)).cast(pl.List(pl.String)).list.join(ARRAY_SEPARATOR)
                )
                batch.with_columns(joined.replace("", None)).rename(header).write_csv(
                    file, include_header=number == 0, datetime_format="%Y-%m-%dT%H:%M:%S%.fZ"
                )


def _suffix(kind: PolarsDataType) -> str:
    """How the importer's header declares a column's type."""
    if isinstance(kind, pl.List):
        return f"{_suffix(kind.inner)}[]"
    if kind.is_integer():
        return ":long"
    return ":boolean" if kind == pl.Boolean else ":datetime" if kind == pl.Datetime else ":string"


def _lookup(column: str, nodes: pl.DataFrame, key: str) -> pl.Expr:
    return pl.col(column).replace_strict(nodes[key], nodes["node"], default=None, return_dtype=pl.UInt32)
