"""The `load` step."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any

import polars as pl

from stancegraph.cypher.graph import Graph
from stancegraph.cypher.runs import Runs, recording
from stancegraph.database.server import EmbeddedServer
from stancegraph.loaders import bolt, bulk, conflicts, erasure, repeats, summary
from stancegraph.loaders.ids import MADE_UP
from stancegraph.loaders.room import Room
from stancegraph.loaders.selection import Selection
from stancegraph.loaders.staging import Input, Inputs, Staging
from stancegraph.presets import DateOrder
from stancegraph.progress import log, stopwatch, working
from stancegraph.text import counted


def load(
    graph: Graph,
    given: Sequence[Input],
    selection: Selection,
    columns: Mapping[str, str],
    date_order: DateOrder | None,
) -> summary.Loaded:
    """Read everything first, so that bad input leaves the graph as it was."""
    elapsed, inputs = stopwatch(), Inputs.of(given)
    options = {"columns": columns, "date_order": date_order, **asdict(selection)}
    fingerprint = repeats.fingerprint(inputs, selection, options)
    if again := repeats.already_loaded(graph, fingerprint):
        return replace(again, seconds=elapsed())
    with graph.folder.scratch() as scratch:
        room = Room.of(graph, scratch, keeps_everything=not selection.narrows)
        staging = Staging(scratch, columns, date_order, room.check_forecast)
        posts = selection.apply(erasure.without_erased(staging.read(inputs), graph.folder)).with_row_index("row")
        contents = summary.count(staging, posts)
        settings = {"inputs": _described(staging), "fingerprint": fingerprint, **options}

        before, changes = 0, None

        def summed_up() -> summary.Loaded:
            size = graph.run("study/size")[0]
            counts = {"new_posts": size["posts"] - before, "posts_before": before, "stored_tweets": size["tweets"]}
            return summary.Loaded(**vars(contents), **counts, seconds=elapsed())

        if server := _server_with_nothing_to_lose(graph):
            room.check_graph(contents.posts_with_embedded, staging.text_bytes_a_post)
            conflicts.check_ids_are_not_row_numbers(posts, None)
            graph.disconnect()
            bulk.write(posts, server, scratch)
            graph.claim()
        else:
            before, changes = _compared(graph, posts, settings)
            if not changes and Runs(graph).current("load"):
                return summed_up()
            room.check_addition(len(changes.tables.tweets), staging.text_bytes_a_post)
        with recording(graph, "load", settings) as run:
            if changes is not None:
                bolt.write(graph, changes, scratch)
            run.result = loaded = summed_up()
    return loaded


def missing(graph: Graph) -> list[str]:
    Runs(graph).require("load")
    return graph.table("load/missing", {"id": pl.String}, made_up=MADE_UP)["id"].to_list()


def _server_with_nothing_to_lose(graph: Graph) -> EmbeddedServer | None:
    """The study's own server, if its database may be replaced by a bulk import."""
    server = graph.connection.server
    return server if server and graph.is_empty() and not server.held_by_others() else None


def _compared(graph: Graph, posts: pl.LazyFrame, settings: Mapping[str, Any]) -> tuple[int, bolt.Changes]:
    """How many posts the study has, and what these would change."""
    conflicts.check_read_as_before(graph, settings)
    conflicts.check_ids_are_not_row_numbers(posts, graph)
    if before := graph.run("study/size")[0]["posts"]:
        log.info("This study already has %s. The new ones join them.", counted(before, "post"))
    graph.claim()
    with working("Comparing with what is stored"):
        return before, bolt.compare(graph, posts)


def _described(staging: Staging) -> list[dict[str, Any]]:
    return [
        {
            "name": file.name,
            "format": file.format,
            "columns": file.columns,
            "sha256": file.source and file.source.sha256,
        }
        for file in staging.files
    ]
