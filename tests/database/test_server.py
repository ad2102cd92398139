import json
import shutil
import stat
from concurrent.futures import ThreadPoolExecutor

import neo4j
import psutil
import pytest

from stancegraph import Study
from stancegraph.database.folder import StudyFolder
from stancegraph.database.memory import Memory
from stancegraph.database.server import EmbeddedServer
from stancegraph.errors import StudyError
from tests.faults.victim import wait_until
from tests.support import cli, posts, values

GIGABYTE = 2**30


def java_of(study):
    return EmbeddedServer(StudyFolder(study.path)).running().process.find()


def test_the_server_is_private(own_server):
    status, java = own_server.status(), java_of(own_server)

    listening = {link.laddr.ip for link in java.net_connections() if link.status == psutil.CONN_LISTEN}
    assert {address.removeprefix("::ffff:") for address in listening} == {"127.0.0.1"}
    for guess in (None, ("neo4j", "neo4j")):
        with neo4j.GraphDatabase.driver(status.uri, auth=guess) as driver, pytest.raises(neo4j.exceptions.AuthError):
            driver.verify_connectivity()
    assert status.password not in " ".join(java.cmdline())
    files = (file for file in own_server.path.rglob("*") if file.suffix in (".log", ".conf", ".json"))
    holders = [file for file in files if status.password.encode() in file.read_bytes()]
    assert [(file.name, stat.S_IMODE(file.stat().st_mode)) for file in holders] == [("study.json", 0o600)]
    assert stat.S_IMODE(own_server.path.stat().st_mode) == 0o700


def test_graph_data_science_is_there(own_server):
    assert values(own_server, "RETURN gds.version()") == {"2.13.9"}


def test_start_keeps_the_server_up_through_an_import_until_stop(tmp_path):
    folder = tmp_path / "étude à 2"
    started = json.loads(cli("start", "--study", folder, "--json").stdout)
    try:
        with Study(folder) as study, Study(folder) as reader, ThreadPoolExecutor() as pool:
            loading = pool.submit(study.load, posts("ann: hello"))
            wait_until(lambda: any(folder.rglob("scratch/*/import/*.csv")))
            assert values(reader, "MATCH (t:Tweet) RETURN t.text") == {"hello"}
            loading.result()
        assert json.loads(cli("status", "--study", folder, "--json").stdout) == started
        java = java_of(study)

        shutil.copytree(folder, tmp_path / "copy")
        assert not Study(tmp_path / "copy").stop().running
        assert java.is_running()
    finally:
        stopped = cli("stop", "--study", folder, "--json")
    assert not json.loads(stopped.stdout)["running"]
    assert not Study(folder).status().running


def test_a_query_on_a_mistyped_folder_makes_no_study(tmp_path):
    assert "there is no study" in cli("query", "RETURN 1", "--study", tmp_path / "stduy").stderr
    assert not any(tmp_path.iterdir())


def test_a_second_program_shares_the_server_and_leaves_it_up(own_server):
    assert json.loads(cli("query", "RETURN 1 AS one", "--json", study=own_server).stdout) == [{"one": 1}]
    assert own_server.status().running


def test_one_step_writes_at_a_time(study):
    study.load(posts("ann: #yes", "bob: #no"))
    with StudyFolder(study.path).writing():
        second = cli("propagate", "--side", "a=yes", "--side", "b=no", study=study)
    assert "another command is changing the study" in second.stderr


def test_a_folder_with_other_files_keeps_them(tmp_path):
    (tmp_path / ".gitignore").write_text("mine")
    StudyFolder(tmp_path).create()
    assert (tmp_path / ".gitignore").read_text() == "mine"


def test_a_newer_format_is_refused(tmp_path):
    folder = StudyFolder(tmp_path)
    folder.create()
    folder.remember(format=99)
    with pytest.raises(StudyError, match="Upgrade stancegraph"):
        Study(tmp_path).query("RETURN 1")


def test_memory_follows_the_data_within_the_machine():
    small, large = (Memory.sized(data * GIGABYTE, 24 * GIGABYTE) for data in (0, 8))
    assert small.heap_mb < large.heap_mb
    assert small.page_cache_mb < large.page_cache_mb
    laptop = Memory.sized(50 * GIGABYTE, 8 * GIGABYTE)
    assert laptop.heap_mb + laptop.page_cache_mb < 0.6 * 8 * 1024
