import hashlib
import socket
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from stancegraph.database.jars import Jar, install
from stancegraph.errors import DownloadError

CONTENT = b"not really a jar"
JAR = Jar(hashlib.sha256(CONTENT).hexdigest(), "org.example", "part", "1.0")


@pytest.fixture
def published(tmp_path, monkeypatch):
    """The file behind JAR, in a Maven repository on loopback."""
    file = tmp_path / "maven/org/example/part/1.0/part-1.0.jar"
    file.parent.mkdir(parents=True)
    file.write_bytes(CONTENT)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path / "maven")) as web:
        threading.Thread(target=web.serve_forever, daemon=True).start()
        monkeypatch.setenv("STANCEGRAPH_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("STANCEGRAPH_MAVEN_MIRROR", f"http://127.0.0.1:{web.server_port}")
        monkeypatch.setattr("stancegraph.database.jars.RETRY_PAUSES", (0, 0))
        yield file
        web.shutdown()


def test_a_jar_is_fetched_once_and_again_if_damaged(published):
    cached = install([JAR]) / JAR.path
    cached.write_bytes(b"cut sh")
    install([JAR])
    assert cached.read_bytes() == CONTENT

    published.unlink()
    assert (install([JAR]) / JAR.path).read_bytes() == CONTENT


def test_a_dropped_connection_is_tried_again(published, monkeypatch):
    accepts = iter([False])
    monkeypatch.setattr(ThreadingHTTPServer, "verify_request", lambda *_: next(accepts, True))
    assert (install([JAR]) / JAR.path).read_bytes() == CONTENT
    assert not list(accepts)


def test_a_download_with_the_wrong_checksum_is_discarded(published, tmp_path):
    published.write_bytes(b"something else")
    with pytest.raises(DownloadError, match="wrong checksum"):
        install([JAR])
    assert not list((tmp_path / "cache").rglob("*.jar"))


def test_no_network_says_what_to_do(published, monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("STANCEGRAPH_MAVEN_MIRROR", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        with pytest.raises(DownloadError, match="needs the internet"):
            install([JAR])
