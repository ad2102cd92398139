import numpy as np
import pytest

from stancegraph.clustering.leiden import communities
from stancegraph.database.gateway import Gateway
from stancegraph.errors import ServerError


@pytest.mark.parametrize("answer", ["gds.absent()", "1 / 0"], ids=["no such function", "it raises, as on AuraDB"])
def test_a_server_without_the_plugin_is_named_and_stays_usable(study, monkeypatch, answer):
    run = Gateway.run
    monkeypatch.setattr(
        Gateway, "run", lambda self, query, **given: run(self, query.replace("gds.version()", answer), **given)
    )
    with pytest.raises(ServerError, match="needs the Graph Data Science plugin"):
        communities(study._graph.gateway, np.ones((3, 3), np.float32), 1, 0)
    assert len(study.query("RETURN 1")) == 1
