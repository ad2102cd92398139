"""Neo4j's offline bulk importer."""

import os
import shutil
import subprocess
from pathlib import Path

from stancegraph.database.home import Home, memory_for
from stancegraph.database.server import EmbeddedServer
from stancegraph.errors import ServerError


def replace_database(
    server: EmbeddedServer, folder: Path, nodes: list[str], relationships: list[str], array_separator: str
) -> None:
    """Build a database from CSV files in `folder`, and put it in the place of the server's empty one.

    It is built aside and moved in whole, so an import that is cut short leaves no trace. Nodes are
    numbered by the caller, in the order of their files, which spares the importer a lookup table.
    """
    home = Home(folder / "neo4j", log=server.home.log.with_name("import.log"))
    home.configure({})
    command = [
        *home.java_command("org.neo4j.cli.AdminTool", memory_for(folder)),
        *("database", "import", "full", "neo4j", "--id-type=actual", "--multiline-fields=true"),
        "--high-parallel-io=off",
        f"--array-delimiter=U+{ord(array_separator):04X}",
        *(f"--nodes={name}" for name in nodes),
        *(f"--relationships={name}" for name in relationships),
    ]
    environment = {**os.environ, "NEO4J_HOME": str(home.path), "NEO4J_CONF": str(home.path / "conf")}
    with home.log.open("wb") as log:
        ended = subprocess.run(command, cwd=folder, env=environment, stdout=log, stderr=log, check=False)
    if ended.returncode:
        raise ServerError(f"the bulk import failed, and the study is unchanged: {home.last_complaint()}")
    home.share_saved_classes()
    with server.paused():
        if server.has_database:
            shutil.move(server.home.data, folder / "replaced")
        shutil.move(home.data, server.home.data)
