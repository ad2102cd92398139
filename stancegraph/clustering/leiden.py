"""Leiden communities among the users' nearest neighbours, by Neo4j's Graph Data Science library."""

import uuid

import numpy as np
import pandas as pd
from graphdatascience import GraphDataScience
from graphdatascience.error.gds_not_installed import GdsNotFound
from sklearn.neighbors import kneighbors_graph

from stancegraph.database.gateway import Gateway
from stancegraph.errors import ServerError
from stancegraph.features.vectors import FloatArray, IntArray

NEIGHBOURS = 15


def communities(gateway: Gateway, points: FloatArray, resolution: float, seed: int) -> IntArray:
    """Traag et al. 2019. The graph of neighbours lives in the server's memory only, and only for this call."""
    nearest = kneighbors_graph(points, min(NEIGHBOURS, len(points) // 4 + 1), include_self=len(points) == 1).tocoo()
    nodes = pd.DataFrame({"nodeId": np.arange(len(points))})
    ties = pd.DataFrame({"sourceNodeId": nearest.row, "targetNodeId": nearest.col, "relationshipType": "NEAR"})
    try:
        gds = GraphDataScience(gateway.driver, database=gateway.database, arrow=False, show_progress=False)
    except GdsNotFound as error:
        raise ServerError(
            f"--method leiden needs Graph Data Science, which {gateway.uri} lacks. Install it, or leave --method out."
        ) from error
    name = f"stancegraph-{uuid.uuid4()}"
    with gds, gds.graph.construct(name, nodes, ties, concurrency=1, undirected_relationship_types=["NEAR"]) as graph:
        found = gds.leiden.stream(graph, gamma=resolution, random_seed=seed, concurrency=1, consecutive_ids=True)
    return found.sort_values("nodeId")["communityId"].to_numpy(np.int64)
