"""The table of users and their results, with only the results that are current."""

import polars as pl

from stancegraph.cypher.graph import Graph
from stancegraph.cypher.runs import Runs
from stancegraph.cypher.users import COLUMNS, Users
from stancegraph.loaders.spreadsheet import write_csv

STANCES = ("user_id", "screen_name", "posts", "stance", "leaning", "confidence", "heuristic_stance", "cluster")
WRITTEN_BY = {
    **dict.fromkeys(["stance", "leaning", "confidence", "support", "excluded", "ring", "outsider"], "train"),
    **dict.fromkeys(["training_stance", "training_source"], "train"),
    **dict.fromkeys(["heuristic_stance", "seed_stance"], "propagate"),
    **dict.fromkeys(["cluster", "x", "y"], "cluster"),
    "influence": "influence",
    "zeroshot_stance": "zeroshot",
}


def current_properties(users: Users, runs: Runs, *names: str) -> pl.DataFrame:
    """`Users.properties`, with nulls for the results of any step that is unfinished or outdated."""
    stale = [name for name in names if name in WRITTEN_BY and not runs.current(WRITTEN_BY[name])]
    stored = users.properties(*(name for name in dict.fromkeys(["posts", *names]) if name not in stale))
    return stored.with_columns(pl.lit(None, COLUMNS[name]).alias(name) for name in stale).select(names)


def stances(graph: Graph) -> pl.DataFrame:
    """The most active users first."""
    runs = Runs(graph)
    runs.require("load")
    return current_properties(Users(graph), runs, *STANCES).sort("posts", descending=True, maintain_order=True)


def write_stances(graph: Graph) -> None:
    with graph.folder.own_files.writing(graph.folder.stances) as draft:
        write_csv(stances(graph), draft)
