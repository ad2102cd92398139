"""A study's folder, its server and its graph."""

import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from stancegraph.cypher.graph import Graph
from stancegraph.database.connection import Connection, EmbeddedConnection, RemoteConnection, Status
from stancegraph.database.folder import StudyFolder
from stancegraph.database.home import USER
from stancegraph.database.server import EmbeddedServer
from stancegraph.errors import BadInputError, MissingStepError
from stancegraph.labels.stances import write_stances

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
        return self._any_graph.gateway.run_for_user(cypher, parameters)

    def start(self) -> Status:
        """Keep the study's server up between commands, until `stop`."""
        self._any_graph.connect()
        self._embedded_server().hold(keep=True)
        return self.status()

    def stop(self) -> Status:
        self._graph.disconnect()
        self._embedded_server().stop()
        return self.status()

    def status(self) -> Status:
        """Whether the server is up, and how to reach it. It starts nothing."""
        return self._graph.connection.status()

    @property
    def _graph(self) -> Graph:
        """The graph of a study that exists: a mistyped folder should not become a new one."""
        if isinstance(self._connection, EmbeddedConnection) and not self._folder.exists:
            raise MissingStepError(f"there is no study in {self.path}. Run `stancegraph load` first, or check --study.")
        return self._any_graph

    @contextmanager
    def _writing(self) -> Iterator[Graph]:
        graph = self._graph
        self._folder.create()
        with self._folder.writing():
            yield graph

    @contextmanager
    def _relabelling(self) -> Iterator[Graph]:
        """`_writing`, for a step after which stances.csv must be written again."""
        with self._writing() as graph:
            yield graph
            write_stances(graph)

    def _embedded_server(self) -> EmbeddedServer:
        if isinstance(self._connection, RemoteConnection):
            raise BadInputError("only the study's own server can be managed from here. Leave out --uri.")
        return self._connection.server
