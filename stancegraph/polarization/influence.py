"""Who is heard: PageRank on the graph of who addresses whom."""

from stancegraph.cypher.graph import Graph
from stancegraph.cypher.runs import Runs, recording
from stancegraph.progress import log, working

DAMPING = 0.85
MOST_ITERATIONS = 50


def ensure_influence(graph: Graph) -> None:
    """Store each user's PageRank as `influence`, unless it is current. It needs the server's GDS library."""
    runs = Runs(graph)
    if runs.current("influence"):
        return
    if not graph.run("polarization/has_gds")[0]["installed"]:
        log.warning("this server has no Graph Data Science library, so `influence` (PageRank) is left out.")
        return
    from graphdatascience import GraphDataScience

    gateway, settings = graph.gateway, {"damping": DAMPING, "most_iterations": MOST_ITERATIONS}
    with recording(graph, "influence", settings, [runs.require("load")]), working("Ranking users by influence"):
        gds = GraphDataScience(gateway.driver, database=gateway.database, arrow=False, show_progress=False)
        projected, _ = gds.graph.project.native("stancegraph-influence", "User", "INTERACTS", overwrite=True)
        with projected:
            gds.page_rank.write(projected, "influence", damping_factor=DAMPING, max_iterations=MOST_ITERATIONS)
