"""Runs beside a study's server, and stops it if the programs that held it were killed."""

import sys
import time
from pathlib import Path

from stancegraph.database.folder import StudyFolder
from stancegraph.database.server import EmbeddedServer


def watch(server: EmbeddedServer) -> None:
    watched = server.running()
    while watched and watched.process.find() and server.folder.exists:
        server.release(wait=False)
        time.sleep(1)


if __name__ == "__main__":
    watch(EmbeddedServer(StudyFolder(Path(sys.argv[1]))))
