import pandas as pd
import pytest

from stancegraph.demo.debate import Debate
from stancegraph.errors import BadInputError, MissingStepError
from tests.clustering.groups import by_camp, camps, retweet
from tests.support import cli

SIZES = {"red": 24, "blue": 18}
WORDS = {"red": "the house is very small and old today", "blue": "la casa es muy bonita pero vieja hoy"}


def test_a_polarized_debate_is_clustered_and_everyone_labelled(study):
    debate = Debate(5000)
    outcome = study.run(debate.posts)
    assert outcome.propagate is None
    assert outcome.train.sides == ["group 0", "group 1"]
    truth = debate.sides.to_pandas().rename(columns={"stance": "truth"})
    users = truth.merge(study.stances(), on="user_id")
    assert users["leaning"].count() > 4 * outcome.cluster.users
    assert pd.crosstab(users["leaning"], users["truth"]).max(axis=1).sum() / len(users) > 0.85

    sheet = study.sample(10).csv
    pd.read_csv(sheet).assign(stance=["group 0", "group 1"] * 5).to_csv(sheet, index=False)
    assert study.evaluate(sheet).users == 10
    study.cluster(random_seed=1)
    study.train()
    with pytest.raises(BadInputError, match="coded under an earlier clustering"):
        study.evaluate(sheet)


def test_a_debate_with_no_groups_says_so_and_invents_none(study, tmp_path):
    Debate(5000, polarized=False).posts.write_parquet(tmp_path / "posts.parquet")
    done = cli("run", tmp_path / "posts.parquet", study=study)
    assert (done.returncode, "no separate groups" in done.stdout) == (0, True)
    assert study.stances()[["cluster", "leaning"]].isna().all(axis=None)
    with pytest.raises(MissingStepError, match="no separate groups"):
        study.train()
    with pytest.raises(BadInputError, match="no clusters to name"):
        study.name_clusters({0: "pro"})


def test_groups_from_words_alone_are_described_and_wait_for_names(study):
    def sentence(camp, draw):
        return " ".join(WORDS[camp].split()[word] for word in draw(8, size=5)) + " ok"

    outcome = study.run(camps(sentence, SIZES))
    assert (outcome.train, outcome.cluster.from_interactions) == (None, False)
    assert by_camp(study) == {"red": {0}, "blue": {1}}
    assert set(outcome.cluster.clusters[1].words) == set(WORDS["blue"].split())
    assert study.to_pyg().sides == []
    with pytest.raises(MissingStepError, match="topics or languages"):
        study.train()
    assert study.name_clusters({0: "english", 1: "spanish"}).seeds_file is None
    assert study.train().sides == ["english", "spanish"]


def test_an_earlier_propagation_is_not_learnt_from_and_labels_replace_clustering(study, tmp_path):
    table = camps(retweet, SIZES)
    study.load(table)
    study.propagate({"pro": ["gored"], "anti": ["goblue"]})
    (tmp_path / "known.csv").write_text("screen_name,stance\nred0,left\nred1,left\nblue0,right\nblue1,right\n")
    labelled = study.run(table, labels=tmp_path / "known.csv")
    assert (labelled.cluster, labelled.train.sides) == (None, ["left", "right"])
    assert study.run(table).train.sides == ["group 0", "group 1"]
    assert len(study.hashtags()) >= 2  # the propagation was current all along
