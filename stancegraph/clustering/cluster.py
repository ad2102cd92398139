"""The `cluster` step: active users out of Neo4j, their groups, and `cluster`, `x` and `y` back in."""

from dataclasses import asdict, replace
from functools import partial

import numpy as np
import polars as pl
from threadpoolctl import threadpool_limits

from stancegraph.clustering.description import current_clusters, describe
from stancegraph.clustering.features import ActiveUsers
from stancegraph.clustering.naming import set_aside_seeds
from stancegraph.clustering.partition import Leiden, Partition
from stancegraph.clustering.results import Clustered
from stancegraph.clustering.settings import PARAMETERS, ClusterSettings, option
from stancegraph.cypher.graph import Graph
from stancegraph.cypher.runs import Runs, recording
from stancegraph.cypher.users import Users
from stancegraph.errors import BadInputError
from stancegraph.labels import files
from stancegraph.loaders.sources import PathLike
from stancegraph.progress import log, stopwatch, working


def cluster(graph: Graph, settings: ClusterSettings, exclude: PathLike | None) -> Clustered:
    """`settings` are resolved."""
    elapsed, runs = stopwatch(), Runs(graph)
    load = runs.require("load")
    active = ActiveUsers.choose(graph, settings, _nodes_in(graph, exclude) if exclude else [])
    # On one thread, sums are added in the same order whatever the number of cores.
    with working(f"Clustering {len(active.users):,} users"), threadpool_limits(1):
        leiden = _leiden(graph) if settings.method == "leiden" else None
        partition = Partition.first_with_groups(active.candidates(settings.features), settings, leiden)
        _check_the_method_divided(partition)
        results, clusters = _results(active.users, partition), describe(active, partition)

    if runs.current("name clusters"):
        log.warning("the names that you gave belong to the earlier clustering. Name the new clusters afresh.")
    with recording(graph, "cluster", asdict(settings) | {"exclude": files.described(exclude)}, [load]) as run:
        set_aside_seeds(graph)
        active.users.write(results)
        run.result = Clustered(
            users=len(active.users),
            recall=round(float(np.mean(partition.labels >= 0)), 4),
            features=list(partition.features.counts),
            separation=round(partition.separation, 2),
            separate=partition.shows_groups and len(clusters) >= 2,
            from_interactions=partition.features.are_interactions,
            clusters=clusters,
            names={str(each.cluster): f"group {each.cluster}" for each in clusters},
            seconds=elapsed(),
        )
    return replace(current_clusters(graph), seconds=elapsed())


def _nodes_in(graph: Graph, path: PathLike) -> list[int]:
    everyone = Users(graph)
    return everyone.table["node"].gather(files.locate(files.read_accounts(path), everyone, path)["row"]).to_list()


def _leiden(graph: Graph) -> Leiden:
    from stancegraph.clustering.leiden import communities

    return partial(communities, graph.gateway)


def _check_the_method_divided(partition: Partition) -> None:
    """A method that misses the groups must not be reported as data that has none."""
    settings = partition.settings
    is_chosen = settings.preset != "paper" and settings.method != "spectral"
    if is_chosen and partition.shows_groups and partition.labels.max() < 1:
        options = " or ".join(option(name) for name, each in PARAMETERS.items() if each.owner == settings.method)
        raise BadInputError(
            f"the users do divide, but --method {settings.method} found fewer than two clusters, so nothing was "
            f"stored. Change {options}, or leave --method out."
        )


def _results(users: Users, partition: Partition) -> pl.DataFrame:
    points = partition.points
    x, y = (None, None) if points is None else points.astype(np.float64).round(4).T
    results = users.table.with_columns(cluster=pl.Series(partition.labels).replace(-1, None), x=x, y=y)
    return results.select("cluster", "x", "y").cast({"x": pl.Float64, "y": pl.Float64})
