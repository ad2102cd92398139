"""Fetching a model from a hub on loopback, on which it lies as BERTweet does: its safetensors in a pull request."""

import hashlib
import json
import os
import subprocess
import sys
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

MAIN, CONVERTED, STRANGERS, LATER = (digit * 40 for digit in "1234")
FILES = {
    MAIN: {"config.json": b"{}", "pytorch_model.bin": b"a pickle"},
    CONVERTED: {"config.json": b"{}", "pytorch_model.bin": b"a pickle", "model.safetensors": b"converted"},
    STRANGERS: {"config.json": b"{}", "model.safetensors": b"a stranger's"},
    LATER: {"config.json": b"{}", "model.safetensors": b"trained further"},
}
PULL_REQUESTS = {6: "SFconvertbot", 7: "stranger"}
FIND = """import sys
from stancegraph.features.checkpoints import find_checkpoint
for name in sys.argv[1:]:
    print(*sorted(file.read_text() for file in find_checkpoint(name).folder.iterdir()))"""


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        refs = {"main": self.server.main, "refs/pr/6": CONVERTED, "refs/pr/7": STRANGERS}
        path = urlsplit(self.path).path.removeprefix("/api/models").removeprefix("/lab/model/")
        kind, revision, name, *_ = [*map(unquote, path.split("/")), "", ""]
        commit = refs.get(revision, revision)
        files = FILES.get(commit, {})
        fields = {"title": "", "status": "open", "isPullRequest": True, "createdAt": "2024-01-01T00:00:00.000Z"}
        fields |= {"repo": {"name": "lab/model", "type": "model"}}
        discussions = [fields | {"num": number, "author": {"name": author}} for number, author in PULL_REQUESTS.items()]
        answers = {
            "revision": {"id": "lab/model", "sha": commit, "siblings": [{"rfilename": each} for each in files]},
            "tree": [{"type": "file", "path": each, "size": len(files[each]), "oid": commit} for each in files],
            "discussions": {"count": len(discussions), "start": 0, "discussions": discussions},
        }
        body = files[name] if kind == "resolve" else json.dumps(answers.get(kind, {})).encode()
        self.send_response(200)
        self.send_header("X-Repo-Commit", commit)
        self.send_header("ETag", hashlib.sha256(body).hexdigest())
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body if self.command == "GET" else b"")

    do_HEAD = do_GET  # noqa: N815

    def log_message(self, *_):
        pass


@contextmanager
def serving():
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as hub:
        hub.main = MAIN
        threading.Thread(target=hub.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield hub
        finally:
            hub.shutdown()


def test_the_commit_that_was_fetched_is_used_from_then_on_and_offline(tmp_path):
    def contents(*names):
        places = {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}", "STANCEGRAPH_CACHE": str(tmp_path)}
        places |= {"HF_HOME": str(tmp_path), "HF_HUB_CACHE": str(tmp_path / "hub")}
        command = [sys.executable, "-c", FIND, *names]
        return subprocess.check_output(command, env=os.environ | places, text=True).splitlines()

    with serving() as hub:
        assert contents("lab/model") == ["converted {}"]
        hub.main = LATER
        assert contents("lab/model", f"lab/model@{LATER}") == ["converted {}", "trained further {}"]
    assert contents("lab/model") == ["converted {}"]
