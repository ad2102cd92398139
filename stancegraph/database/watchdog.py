"""Runs beside a study's server, and ends it if those who held it were killed, or its folder was moved or deleted."""

import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil

from stancegraph.database.folder import StudyFolder
from stancegraph.database.processes import Process
from stancegraph.database.server import EmbeddedServer


def watch(server: EmbeddedServer, watched: Process) -> None:
    while java := watched.find():
        with suppress(OSError, psutil.Error):  # the folder, or the server, can go at any moment
            if (state := server.running()) and state.process == watched:
                server.release(wait=False)
            else:
                java.kill()  # a clean stop would write to where the folder was
        time.sleep(1)


if __name__ == "__main__":
    folder, pid, began = sys.argv[1:]
    watch(EmbeddedServer(StudyFolder(Path(folder))), Process(int(pid), float(began)))
