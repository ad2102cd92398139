"""Building the study's own database afresh, so that its files hold nothing that was deleted.

Neo4j leaves deleted records in its store, indexes and transaction log, and Community Edition cannot compact them.
"""

import shutil
from contextlib import closing
from pathlib import Path

from stancegraph.cypher.graph import WRITE_BATCH_ROWS, Graph
from stancegraph.database import admin
from stancegraph.database.connection import EmbeddedConnection
from stancegraph.database.disk import require_room
from stancegraph.database.files import size_of
from stancegraph.database.folder import StudyFolder
from stancegraph.database.home import Home
from stancegraph.database.server import EmbeddedServer
from stancegraph.errors import StudyError
from stancegraph.loaders.bulk import ARRAY_SEPARATOR
from stancegraph.loaders.graph_files import NodeFiles, RelationshipFiles
from stancegraph.progress import working

ROOM_PER_STORE_BYTE = 1.5
"""For the importer's files and the new store, beside the old one."""


def check_can_rebuild(server: EmbeddedServer) -> None:
    server.check_not_held_by_others()
    needed = ROOM_PER_STORE_BYTE * size_of(server.home.data / "databases")
    require_room(server.folder.path, needed, "rebuilding the database")


def rebuild(graph: Graph, server: EmbeddedServer) -> None:
    """Copy every node, relationship, property, index and constraint to a new store, which replaces the old one.

    The new store is finished aside, so a rebuild that is cut short leaves the old one as it was.
    """
    with graph.folder.scratch() as scratch:
        check_can_rebuild(server)
        schema = [row["createStatement"] for name in ("constraints", "indexes") for row in graph.run(f"rebuild/{name}")]
        position, folder = _log_position(server.home), scratch / "import"
        folder.mkdir()
        files = NodeFiles(folder), RelationshipFiles(folder)
        for each in files:
            for page in graph.scan(f"rebuild/read_{each.name}", each.name, f"Copying the {each.name}"):
                each.add(page)
        graph.disconnect()
        with server.paused():
            if _log_position(server.home) != position:
                raise StudyError("a query changed the graph while it was being copied. Run the command again.")
            shutil.rmtree(server.home.log.parent)  # a failed query's values can be in the logs
            aside = _server_with_same_accounts(server, scratch / "study")
            with working("Importing into Neo4j"):
                nodes, relationships = ([each.finish()] for each in files)
                admin.import_files(Home(aside.home.path, server.tool_log), folder, nodes, relationships, ARRAY_SEPARATOR)
            with closing(Graph(aside.folder, EmbeddedConnection(aside))) as built, working("Indexing"):
                for each in files:
                    for first in range(0, len(each.left_over), WRITE_BATCH_ROWS):
                        built.run(f"rebuild/write_{each.name}", rows=each.left_over[first : first + WRITE_BATCH_ROWS])
                for statement in schema:
                    built.gateway.run(statement)
            server.adopt(aside.home)
    graph.folder.remember(purged=len(graph.folder.settings.erased))


def _server_with_same_accounts(server: EmbeddedServer, path: Path) -> EmbeddedServer:
    """A stopped server with this one's password and system database, and no graph."""
    aside, settings = EmbeddedServer(StudyFolder(path)), server.folder.settings
    aside.folder.create()
    aside.folder.remember(id=settings.id, password=settings.password)
    shutil.copytree(server.home.data, aside.home.data, ignore=shutil.ignore_patterns("neo4j"))
    return aside


def _log_position(home: Home) -> tuple[int, int]:
    """The number and size of the newest transaction log, which every write changes."""
    logs = home.data.glob("transactions/neo4j/neostore.transaction.db.*")
    return max((int(log.suffix[1:]), log.stat().st_size) for log in logs)
