"""The containers' scripts and settings, tried without a Docker engine."""

import hashlib
import os
import shlex
import subprocess
from pathlib import Path

import pytest
import yaml

from stancegraph.database.browser import CONTENT_SECURITY_POLICY
from stancegraph.database.home import Home
from stancegraph.database.memory import Memory

DOCKER = Path(__file__).parents[1] / "docker"
NEO4J = yaml.safe_load((DOCKER / "compose.yaml").read_text())["services"]["neo4j"]


@pytest.mark.skipif(os.name != "posix" or os.geteuid() != 0, reason="needs root, as a container has")
def test_the_command_runs_as_the_owner_of_the_mounted_folder(tmp_path):
    (tmp_path / "stancegraph").write_text('#!/bin/sh\nmkdir -m 700 "$1"\n')
    (tmp_path / "stancegraph").chmod(0o755)
    os.chown(tmp_path, 54321, 54322)
    path = {"PATH": f".:{os.environ['PATH']}"}

    subprocess.run([DOCKER / "entrypoint.sh", "my study"], cwd=tmp_path, env=path, check=True)

    made = (tmp_path / "my study").stat()
    assert (made.st_uid, made.st_gid) == (54321, 54322)


def test_a_password_may_hold_any_character(tmp_path):
    password, home = "-a/b c$d/true", Home(tmp_path)
    home.configure({})
    admin = tmp_path / "neo4j-admin"
    admin.write_text(f'exec {shlex.join(home.java_command("org.neo4j.cli.AdminTool", Memory(256, 8)))} "$@"')
    variables = {"NEO4J_HOME": str(tmp_path), "NEO4J_CONF": str(tmp_path / "conf"), "neo4j_admin_cmd": f"sh {admin}"}
    mounted = {target: source for source, target, *_ in (volume.split(":") for volume in NEO4J["volumes"])}
    script = DOCKER / mounted[NEO4J["environment"]["EXTENSION_SCRIPT"]]

    subprocess.run(["bash", "-eu", script], env=os.environ | variables | {"INITIAL_PASSWORD": password}, check=True)

    _, stored, salt, iterations = (home.data / "dbms/auth.ini").read_text().split(":")[1].split(",")
    digest = bytes.fromhex(salt) + password.encode()
    for _ in range(int(iterations)):
        digest = hashlib.sha256(digest).digest()
    assert digest == bytes.fromhex(stored)


def test_browser_gets_the_same_content_security_policy():
    name = "NEO4J_dbms_security_http__static__content__security__policy__header"
    assert NEO4J["environment"][name] == CONTENT_SECURITY_POLICY
