import pytest

from stancegraph import Study
from tests.faults.victim import DEBATE, run
from tests.support import snapshot


@pytest.fixture(scope="package")
def undisturbed(own_server, tmp_path_factory):
    """The graph after a run that nothing happened to."""
    own_server.query("MATCH (n) DETACH DELETE n")
    with Study(tmp_path_factory.mktemp("undisturbed"), uri=own_server.status().uri) as study:
        run(study, DEBATE.posts)
        return snapshot(study)
