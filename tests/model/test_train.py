import polars as pl
import pytest
import torch
from torch_geometric.utils import is_undirected

from stancegraph.demo.debate import Debate
from stancegraph.demo.script import SEEDS
from stancegraph.errors import BadInputError
from tests.support import posts, values


def test_the_demo_finds_its_true_sides(demo):
    scores = demo.outcome.evaluate
    assert scores.macro_f1 > 0.88
    assert scores.accuracy > 0.95
    assert scores.coverage > 0.6
    assert len(demo.outcome.propagate.rounds) > 1
    assert not demo.outcome.train.diagnostics.warnings(names=False)


def test_a_stance_is_a_confident_leaning(demo):
    users = pl.read_csv(demo.path / "stances.csv")
    assert users.columns == [
        "user_id",
        "screen_name",
        "posts",
        "stance",
        "leaning",
        "confidence",
        "heuristic_stance",
        "cluster",
    ]
    decided, undecided = (users.filter(pl.col("stance").is_null() == lacking) for lacking in (False, True))
    assert decided["stance"].equals(decided["leaning"])
    assert 0 < undecided["confidence"].min() < undecided["confidence"].max() < decided["confidence"].min()
    assert values(demo, "MATCH (u:User) RETURN count(u.stance)") == {len(decided)}


def test_the_pyg_graph_is_the_one_in_neo4j(demo):
    data = demo.to_pyg()

    assert data.validate()
    assert is_undirected(data.edge_index)
    ids, retweets = data.user_ids, data.edge_attr[:, data.edge_features.index("retweets_sent")].expm1().round()
    exported = {(ids[a], ids[b], int(n)) for (a, b), n in zip(data.edge_index.T.tolist(), retweets, strict=True) if n}
    assert exported == values(demo, "MATCH (a)-[r:INTERACTS WHERE r.retweets > 0]->(b) RETURN a.id, b.id, r.retweets")
    labelled = {(ids[user], data.sides[side]) for user, side in enumerate(data.y.tolist()) if side >= 0}
    assert labelled == values(
        demo, "MATCH (u:User) WHERE u.heuristic_stance IS NOT NULL RETURN u.id, u.heuristic_stance"
    )
    assert torch.equal(data.train_mask ^ data.val_mask, data.y >= 0)
    assert data.x.isfinite().all()


def test_a_query_picks_a_subgraph(demo):
    data = demo.to_pyg("MATCH (u:User) WHERE u.posts >= $least RETURN u", least=10)
    assert set(data.user_ids) == values(demo, "MATCH (u:User) WHERE u.posts >= 10 RETURN u.id")
    among = "MATCH (a)-[:INTERACTS]-(b) WHERE a.posts >= 10 AND b.posts >= 10 RETURN DISTINCT a.id, b.id"
    assert data.num_edges == len(values(demo, among))
    with pytest.raises(BadInputError, match="returned no user"):
        demo.to_pyg("MATCH (h:Hashtag) RETURN h LIMIT 1")


def test_the_seed_decides_the_result_and_the_order_of_rows_does_not(new_study):
    debate = Debate(3000)

    def stances(table, seed):
        study = new_study()
        study.run(table, seeds=SEEDS, random_seed=seed)
        return study.stances()

    first = stances(debate.posts, 1)
    assert first.equals(stances(debate.posts.reverse(), 1))
    assert not first.equals(stances(debate.posts, 2))


def test_only_a_user_with_no_evidence_has_no_leaning(study):
    study.run(
        posts("a: #yes trees", "b: #no cars", "c: trees", "d: RT @b:", "e: zzz"), seeds={"pro": ["yes"], "anti": ["no"]}
    )
    assert values(study, "MATCH (u:User) WHERE u.leaning IS NULL RETURN u.screen_name") == {"e"}


def test_explain_shows_what_lies_behind_a_label(demo):
    user = demo.stances().query("heuristic_stance == 'for'").iloc[0]

    why = demo.explain(f"@{user.screen_name.upper()}")

    assert (why.user_id, why.leaning, why.training_source) == (user.user_id, "for", "hashtags")
    assert sum(why.support.values()) > 0
    assert (why.hashtags[0]["side"], why.hashtags[0]["propagated"]) == ("for", True)
    assert sum(word["side"] == "for" for word in why.words) > len(why.words) / 2
    most = "MATCH (:User {id: $id})-[r:INTERACTS]->() RETURN max(r.retweets)"
    assert {why.accounts[0]["retweets"]} == values(demo, most, id=user.user_id)
    assert why.neighbours["for"] > why.neighbours["against"]
    with pytest.raises(BadInputError, match='no user "nobody"'):
        demo.explain("nobody")
