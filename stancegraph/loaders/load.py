"""The `load` step."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import polars as pl

from stancegraph.cypher.graph import Graph
from stancegraph.cypher.runs import Runs, recording
from stancegraph.database.connection import EmbeddedConnection
from stancegraph.database.server import EmbeddedServer
from stancegraph.loaders import bolt, bulk, conflicts, copies, erasure, identity, summary
from stancegraph.loaders.ids import MADE_UP
from stancegraph.loaders.selection import Selection
from stancegraph.loaders.staging import Input, Staging
from stancegraph.loaders.tables import build_tables
from stancegraph.presets import DateOrder
from stancegraph.progress import log, stopwatch, working
from stancegraph.text import counted


def load(
    graph: Graph,
    inputs: Sequence[Input],
    selection: Selection,
    columns: Mapping[str, str],
    date_order: DateOrder | None,
) -> summary.Loaded:
    """Read everything first, so that bad input leaves the graph as it was."""
    elapsed = stopwatch()
    with graph.folder.scratch() as scratch:
        staging = Staging(scratch, columns, date_order)
        posts = selection.apply(erasure.without_erased(staging.read(inputs), graph.folder)).with_row_index("row")
        contents = summary.count(staging, posts)
        settings = {"inputs": _described(staging), "columns": columns, "date_order": date_order, **asdict(selection)}

        before = 0
        if server := _server_with_nothing_to_lose(graph):
            conflicts.check_ids_are_not_row_numbers(posts, None)
            _import(graph, server, posts, scratch)
            changes = None
        else:
            conflicts.check_read_as_before(graph, settings)
            conflicts.check_ids_are_not_row_numbers(posts, graph)
            before = graph.run("study/size")[0]["posts"]
            if before:
                log.info("This study already has %s. The new ones join them.", counted(before, "post"))
            graph.claim()
            with working("Comparing with what is stored"):
                changes = bolt.compare(graph, posts)
            if not changes and Runs(graph).current("load"):
                return summary.Loaded(**vars(contents), new_posts=0, posts_before=before, seconds=elapsed())
        with recording(graph, "load", settings) as run:
            if changes is not None:
                bolt.write(graph, changes)
            added = graph.run("study/size")[0]["posts"] - before
            loaded = summary.Loaded(**vars(contents), new_posts=added, posts_before=before, seconds=elapsed())
            run.result = loaded
    return loaded


def missing(graph: Graph) -> list[str]:
    Runs(graph).require("load")
    return graph.table("load/missing", {"id": pl.String}, made_up=MADE_UP)["id"].to_list()


def _server_with_nothing_to_lose(graph: Graph) -> EmbeddedServer | None:
    """The study's own server, if its database may be replaced by a bulk import."""
    if not isinstance(graph.connection, EmbeddedConnection):
        return None
    server = graph.connection.server
    if not server.has_database and not graph.folder.settings.uri:
        return server
    return None if graph.run("study/size")[0]["nodes"] or server.held_by_others() else server


def _import(graph: Graph, server: EmbeddedServer, posts: pl.LazyFrame, scratch: Path) -> None:
    graph.disconnect()
    with working("Building the graph's tables"):
        identities = identity.identify(identity.sightings_in(posts))
        tables = build_tables(posts, copies.merge(copies.copies_in(posts)), identities)
    bulk.write(tables, server, scratch)
    graph.claim()


def _described(staging: Staging) -> list[dict[str, Any]]:
    return [
        {
            "name": file.name,
            "format": file.format,
            "columns": file.columns,
            "sha256": file.source and file.source.sha256(),
        }
        for file in staging.files
    ]
