"""A study's folder, its server and its graph."""

import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from stancegraph.cypher.graph import Graph
from stancegraph.cypher.runs import Runs
from stancegraph.database.connection import Connection, EmbeddedConnection, RemoteConnection, Status
from stancegraph.database.folder import StudyFolder
from stancegraph.database.home import USER
from stancegraph.database.paths import expand_home
from stancegraph.database.server import EmbeddedServer
from stancegraph.errors import BadInputError, DiskFullError, MissingStepError, StudyError
from stancegraph.labels.stances import write_stances
from stancegraph.loaders.backup import BackedUp, Restored, backup, restore

if TYPE_CHECKING:
    import pandas as pd


class StudyBase:
    def __init__(
        self, path: str | Path = "study", uri: str | None = None, user: str = USER, database: str | None = None
    ) -> None:
        """Open the study in a folder. Nothing is made or started until a step needs it.

        With `uri`, the graph is on a server of your own, whose password is read from NEO4J_PASSWORD.
        """
        if not uri and (user != USER or database):
            raise BadInputError("--user and --database are for a server of your own. Name it with --uri.")
        self._folder = folder = StudyFolder(Path(path))
        self._connection: Connection = (
            RemoteConnection(folder, uri, user, database) if uri else EmbeddedConnection(EmbeddedServer(folder))
        )
        self._any_graph = Graph(folder, self._connection)
        self._relabellings = 0
        weakref.finalize(self, self._any_graph.close)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"{type(self).__name__}({str(self.path)!r})"

    @property
    def path(self) -> Path:
        return self._folder.path

    def close(self) -> None:
        """Disconnect. The study's server stops, unless `start` keeps it up or another program is using it."""
        self._any_graph.close()

    def query(self, cypher: str, /, **parameters: Any) -> "pd.DataFrame":
        """Run Cypher. Pass values as parameters (`$name`), never by building the text."""
        return self._graph.gateway.run_for_user(cypher, parameters)

    def start(self) -> Status:
        """Keep the study's server up between commands, until `stop`."""
        server = self._embedded_server()
        self._any_graph.forget_a_lost_server()
        self._any_graph.connect()
        server.hold(keep=True)
        return self.status()

    def stop(self) -> Status:
        self._graph.disconnect()
        self._embedded_server().stop()
        return self.status()

    def backup(self, file: str | Path) -> BackedUp:
        """Write the graph, with all its results, as a Neo4j dump. The server stops meanwhile."""
        with self._writing() as graph:
            return backup(graph, self._embedded_server(), expand_home(file).absolute())

    def restore(self, file: str | Path) -> Restored:
        """Fill this study, which must be new or empty, from a backup.

        On a server of your own, load the dump with neo4j-admin first. This then makes the folder that study's.
        """
        if not (dump := expand_home(file)).is_file():
            raise BadInputError(f"there is no file {file}. Check the path.")
        self._folder.create()
        with self._writing() as graph:
            restored = restore(graph, dump)
            if Runs(graph).current("load") and not self._folder.stances.exists():
                write_stances(graph)
        return restored

    def status(self) -> Status:
        """Whether the server is up, and how to reach it. It starts nothing."""
        return self._graph.connection.status()

    @property
    def _graph(self) -> Graph:
        """The graph of a study that exists: a mistyped folder should not become a new one."""
        if (server := self._connection.server) and not self._folder.exists:
            if not server.has_database:
                raise MissingStepError(
                    f"there is no study in {self.path}. Run `stancegraph load` first, or check --study."
                )
            self._folder.create()
        self._any_graph.forget_a_lost_server()
        return self._any_graph

    @contextmanager
    def _reading(self) -> Iterator[Graph]:
        """For a step that takes no lock, and so could see half of one result and half of the next."""
        graph = self._graph
        before = Runs(graph).all
        yield graph
        if Runs(graph).all != before:
            raise StudyError("another command changed the study while it was being read. Try again.")

    @contextmanager
    def _writing(self) -> Iterator[Graph]:
        graph = self._graph
        self._folder.create()
        try:
            with self._folder.writing():
                yield graph
        except DiskFullError as error:
            if error.__cause__ and self._connection.server:
                self._connection.server.kill()  # the step's working files are gone, so the watchdog may see room
            raise

    @contextmanager
    def _relabelling(self) -> Iterator[Graph]:
        """`_writing`, for steps after which stances.csv must be written again. Nested ones write it once."""
        with self._writing() as graph:
            self._folder.own_files.check(self._folder.stances)
            self._relabellings += 1
            try:
                yield graph
            finally:
                self._relabellings -= 1
            if not self._relabellings:
                write_stances(graph)

    def _embedded_server(self) -> EmbeddedServer:
        if not self._connection.server:
            raise BadInputError("only the study's own server can be managed from here. Use neo4j-admin on yours.")
        return self._connection.server
