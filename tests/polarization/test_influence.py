import sys

import pytest

from stancegraph.demo.debate import Debate
from tests.support import values

BY_GDS = """CALL gds.pageRank.stream('reference', {maxIterations: 200}) YIELD nodeId, score
RETURN gds.util.asNode(nodeId).id, score"""


def test_pagerank_equals_that_of_graph_data_science_without_using_it(study, monkeypatch):
    study.load(Debate(600).posts)
    monkeypatch.setitem(sys.modules, "graphdatascience", None)
    study.report()

    study.query("CALL gds.graph.project('reference', 'User', 'INTERACTS')")
    expected = dict(values(study, BY_GDS))
    study.query("CALL gds.graph.drop('reference') YIELD graphName RETURN graphName")
    assert max(expected.values()) > 1
    assert dict(values(study, "MATCH (u:User) RETURN u.id, u.influence")) == pytest.approx(expected, rel=1e-4)
