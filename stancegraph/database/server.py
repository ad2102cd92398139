"""The study's own Neo4j server. It runs while some program holds it, or from `start` until `stop`."""

import os
import socket
import subprocess
import sys
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec
import psutil
from filelock import FileLock, Timeout

from stancegraph.database.folder import StudyFolder, write_atomically
from stancegraph.database.home import Home, memory_for
from stancegraph.errors import ServerError, StudyError
from stancegraph.progress import working

STOP_PATIENCE_SECONDS = 300


class Process(msgspec.Struct, frozen=True):
    """A process, told from a later one with the same id by when it began."""

    pid: int
    began: float

    @classmethod
    def of(cls, pid: int) -> "Process":
        return cls(pid, _seconds_after_boot(psutil.Process(pid)))

    def find(self) -> psutil.Process | None:
        with suppress(psutil.Error):
            process = psutil.Process(self.pid)
            if abs(_seconds_after_boot(process) - self.began) < 1 and process.status() != "zombie":
                return process
        return None


def _seconds_after_boot(process: psutil.Process) -> float:
    return process.create_time() - psutil.boot_time()


class Running(msgspec.Struct, frozen=True):
    process: Process
    bolt_port: int
    http_port: int
    kept: bool
    """Whether it stays up when nobody holds it."""

    @property
    def uri(self) -> str:
        return f"bolt://127.0.0.1:{self.bolt_port}"

    @property
    def browser_url(self) -> str:
        return f"http://127.0.0.1:{self.http_port}/browser/"


class EmbeddedServer:
    def __init__(self, folder: StudyFolder) -> None:
        self.folder = folder
        self.home = Home(folder.private / "neo4j")
        self._state_file = folder.private / "server.json"
        self._lock = FileLock(folder.private / "server.lock")
        self._my_hold = folder.private / f"hold-{uuid.uuid4().hex}.json"

    @property
    def has_database(self) -> bool:
        return self.home.data.exists()

    def running(self) -> Running | None:
        with suppress(FileNotFoundError, msgspec.DecodeError, psutil.Error):
            state = msgspec.json.decode(self._state_file.read_bytes(), type=Running)
            # A copied study names the original's server; a moved one takes its own server along.
            if (process := state.process.find()) and self.home.path.samefile(process.cwd()):
                return state
        return None

    def hold(self, keep: bool = False) -> Running:
        """Have the server up until `release`, or with `keep` until `stop`."""
        with self._lock:
            write_atomically(self._my_hold, msgspec.json.encode(Process.of(os.getpid())))
            state = self.running() or self._launch(*_free_ports(), kept=False)
            self._wait_until_ready(state)
            return self._save(msgspec.structs.replace(state, kept=True)) if keep else state

    def release(self, wait: bool = True) -> None:
        """Let go, and stop the server if nobody else wants it. Without `wait`, do nothing while it is being managed."""
        with suppress(Timeout), self._lock.acquire(blocking=wait):
            self._my_hold.unlink(missing_ok=True)
            if (state := self.running()) and not state.kept and not self.held_by_others():
                self._terminate(state)

    def stop(self) -> None:
        """Undo `keep`. The server goes down now, or when the last program that holds it lets go."""
        with self._lock:
            if state := self.running():
                self._save(msgspec.structs.replace(state, kept=False))
            self.release()

    def held_by_others(self) -> bool:
        held = False
        for file in set(self.folder.private.glob("hold-*.json")) - {self._my_hold}:
            if msgspec.json.decode(file.read_bytes(), type=Process).find():
                held = True
            else:
                file.unlink()
        return held

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Keep the server down during the block, then bring it back as it was, on the same ports."""
        with self._lock:
            if state := self.running():
                self._terminate(state)
            try:
                yield
            finally:
                if state:
                    self._wait_until_ready(self._launch(state.bolt_port, state.http_port, state.kept))

    def _launch(self, bolt_port: int, http_port: int, kept: bool) -> Running:
        memory = memory_for(self.home.data)
        self.home.configure(
            {
                "server.bolt.listen_address": f":{bolt_port}",
                "server.bolt.advertised_address": f":{bolt_port}",
                "server.http.listen_address": f":{http_port}",
                "server.http.advertised_address": f":{http_port}",
                "server.memory.pagecache.size": f"{memory.page_cache_mb}m",
            }
        )
        self.home.set_first_password(self.folder.settings.password)
        command = self.home.java_command("org.neo4j.server.CommunityEntryPoint", memory)
        command += [f"--home-dir={self.home.path}", f"--config-dir={self.home.path / 'conf'}"]
        pid = _detach(command, self.home.path, self.home.log)
        state = self._save(Running(Process.of(pid), bolt_port, http_port, kept))
        watchdog = [sys.executable, "-m", "stancegraph.database.watchdog", str(self.folder.path)]
        _detach(watchdog, Path.cwd(), Path(os.devnull))
        return state

    def _wait_until_ready(self, state: Running) -> None:
        """Wait for as long as the process lives: recovering from a crash can take minutes."""
        if _listening(state.http_port):
            return
        with working("Starting Neo4j"):
            while not _listening(state.http_port):
                if not state.process.find():
                    raise ServerError(f"Neo4j stopped while starting: {self.home.last_complaint()}")
                time.sleep(0.05)

    def _terminate(self, state: Running) -> None:
        if process := state.process.find():
            process.terminate()
        deadline = time.monotonic() + STOP_PATIENCE_SECONDS
        while state.process.find():
            if time.monotonic() > deadline:
                raise StudyError(f"Neo4j (process {state.process.pid}) does not stop. See {self.home.log}")
            time.sleep(0.05)
        self._state_file.unlink()
        self.home.share_saved_classes()

    def _save(self, state: Running) -> Running:
        write_atomically(self._state_file, msgspec.json.encode(state))
        return state


def _detach(command: list[str], folder: Path, log: Path) -> int:
    """Start a process that outlives this one and does not hear its Ctrl-C."""
    with log.open("wb") as output:
        return subprocess.Popen(
            command, cwd=folder, stdin=subprocess.DEVNULL, stdout=output, stderr=output, start_new_session=True
        ).pid


def _free_ports() -> tuple[int, int]:
    with socket.create_server(("127.0.0.1", 0)) as first, socket.create_server(("127.0.0.1", 0)) as second:
        return first.getsockname()[1], second.getsockname()[1]


def _listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
