"""Runs beside a study's server, and ends it if its holders were killed, its folder is gone or its disk is full."""

import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil

from stancegraph.database.disk import is_full
from stancegraph.database.folder import StudyFolder
from stancegraph.database.processes import Process
from stancegraph.database.server import EmbeddedServer


def watch(server: EmbeddedServer, watched: Process) -> None:
    while java := watched.find():
        with suppress(OSError, psutil.Error):  # the folder, or the server, can go at any moment
            if (state := server.running()) and state.process == watched and not is_full(server.home.path):
                server.release(wait=False)
            else:
                java.kill()  # a clean stop has to write
        time.sleep(1)


if __name__ == "__main__":
    folder, pid, began = sys.argv[1:]
    watch(EmbeddedServer(StudyFolder(Path(folder))), Process(int(pid), float(began)))
