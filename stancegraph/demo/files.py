"""The demo's study: its files, and the rule that generated posts never mix with real ones."""

from stancegraph.cypher.graph import Graph
from stancegraph.database.connection import EmbeddedConnection
from stancegraph.demo.debate import Debate
from stancegraph.errors import StudyError
from stancegraph.loaders.load import load
from stancegraph.loaders.selection import Selection
from stancegraph.loaders.summary import Loaded


def load_demo(graph: Graph) -> Loaded:
    folder, debate = graph.folder, Debate()
    tables = {"tweets.csv": debate.posts, "seeds.csv": debate.seeds, "gold.csv": debate.sides}
    if not folder.settings.generated:
        is_new = isinstance(graph.connection, EmbeddedConnection) and not graph.connection.server.has_database
        if any((folder.path / name).exists() for name in tables) or (
            not is_new and graph.run("study/size")[0]["nodes"]
        ):
            raise StudyError(f"{folder.path} already holds data of its own. Give the demo another --study.")
        folder.remember(generated=True)
    for name, table in tables.items():
        table.write_csv(folder.path / name, datetime_format="%Y-%m-%dT%H:%M:%SZ")
    return load(graph, [folder.path / "tweets.csv"], Selection(), {}, None)
