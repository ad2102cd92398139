"""Stopping Neo4j cleanly without a signal, since on Windows the only one that reaches a detached process kills it.

Neo4j's web server, Jetty, can listen on loopback for a stop command with a key. It then exits Java, whose shutdown
hook writes Neo4j's last checkpoint.
"""

import secrets
import socket
from contextlib import suppress
from pathlib import Path

from stancegraph.database.files import write_atomically

OPTIONS_FILE = Path("conf", "shutdown.options")


def java_option(home: Path) -> str:
    """Makes a Java that runs in `home` listen on a free port. The key is in a file, as anyone can read arguments."""
    write_atomically(home / OPTIONS_FILE, f"-DSTOP.PORT=0 -DSTOP.KEY={secrets.token_hex(16)}".encode())
    return f"@{OPTIONS_FILE}"


def request_shutdown(home: Path, port: int) -> bool:
    """Whether the stop command could be sent to that port."""
    with suppress(OSError), socket.create_connection(("127.0.0.1", port), timeout=10) as connection:
        key = (home / OPTIONS_FILE).read_text().rpartition("=")[2]
        connection.sendall(f"{key}\r\nstop\r\n".encode())
        return True
    return False
