import polars as pl
import pytest

from stancegraph import Study
from stancegraph.demo.debate import Debate
from stancegraph.demo.script import SEEDS
from stancegraph.errors import StudyError
from tests.support import posts


def test_the_debate_has_a_real_ones_shape():
    table = Debate(50_000).posts
    text, activity = table["text"], table["user_id"].value_counts()["count"]

    assert text.str.starts_with("RT @").mean() == pytest.approx(0.6)
    assert text.str.contains("#").mean() == pytest.approx(0.25, abs=0.03)
    assert (activity == 1).mean() > 0.5
    assert table["retweeted_user_id"].drop_nulls().value_counts()["count"].max() > 0.02 * len(table)
    assert (table["retweeted_tweet_id"] < table["tweet_id"]).all()


def test_the_seeds_reach_few_users():
    """One popular post can double the reach, so this is the mean of several debates."""
    tables = [Debate(seed=seed).posts for seed in range(6)]
    seeded = pl.col("text").str.contains_any([f"#{tag}" for tags in SEEDS.values() for tag in tags])
    reach = [table.filter(seeded)["user_id"].n_unique() / table["user_id"].n_unique() for table in tables]
    assert 0.03 < sum(reach) / len(reach) < 0.055


def test_the_seed_decides_the_debate():
    assert Debate(500, seed=1).posts.equals(pl.concat(Debate(500, seed=1).batches(70)))
    assert not Debate(500, seed=1).posts.equals(Debate(500, seed=2).posts)


def test_generated_and_real_posts_never_mix(demo, study, tmp_path):
    with pytest.raises(StudyError, match="holds the demo's generated posts"):
        demo.load(posts("ann: hello"))
    study.load(posts("ann: hello"))
    (tmp_path / "seeds.csv").write_text("mine")
    for occupied in (study, Study(tmp_path)):
        with pytest.raises(StudyError, match=r"already holds data|is not this study's"):
            occupied.demo()
    assert (tmp_path / "seeds.csv").read_text() == "mine"
