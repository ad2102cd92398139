import logging

import pytest

from stancegraph import Study
from tests.validation.debate import QUICK, SEEDS, SIDES, debate, write
from tests.validation.mock_endpoint import serving


@pytest.fixture(scope="module")
def trained(own_server, tmp_path_factory):
    """The small debate, labelled. A module that uses it cannot also use `study`, which empties the server."""
    own_server.query("MATCH (n) DETACH DELETE n")
    with Study(tmp_path_factory.mktemp("trained"), uri=own_server.status().uri) as study:
        study.load(debate())
        study.propagate(SEEDS)
        study.train(**QUICK)
        yield study


@pytest.fixture
def gold(tmp_path):
    return write(tmp_path / "gold.csv", *SIDES.items())


@pytest.fixture
def messages(caplog):
    """What the project's logger says, which does not reach the root logger."""
    logger = logging.getLogger("stancegraph")
    logger.addHandler(caplog.handler)
    yield caplog
    logger.removeHandler(caplog.handler)


@pytest.fixture
def server(monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    with serving() as running:
        yield running
