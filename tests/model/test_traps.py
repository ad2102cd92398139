"""A stance is given only where the evidence carries it."""

import json

import polars as pl
import pytest

from tests.model.debates import SEEDS, given, group, ring, trained, two_sides
from tests.support import posts, values
from tests.validation.debate import run


def test_where_there_are_no_sides_nobody_gets_one_and_the_run_says_why(study):
    outcome = study.run(group("user", 200, hashtags={"redseed": 0.03, "blueseed": 0.02}), seeds=SEEDS)

    assert given(study, "user") == 0
    assert study.stances()["confidence"].max() < 0.5
    assert outcome.train.shares is None
    assert "the labels teach nothing" in outcome.train.diagnostics.warnings(names=True)[0]
    page = outcome.report.read_text()
    assert "<h1>Nothing can be said" in page
    assert "Try more seeds" in page


@pytest.mark.parametrize("common", ["common", "golf"], ids=["a third side", "off topic"])
def test_a_group_that_fits_no_side_gets_none_and_is_pointed_out(study, common):
    result = trained(study, two_sides(), group("green", 80, common=common))

    assert given(study, "green") <= 0.05
    assert min(given(study, "red", "red"), given(study, "blue", "blue")) >= 0.95
    assert result.shares["red"][1] < 0.5 < result.shares["red"][2]
    outsiders = result.diagnostics.outsiders
    assert outsiders.users == pytest.approx(80, abs=6)
    assert outsiders.hashtags == ["greenseed"]
    assert study.explain("green_0").outsider


def test_a_ring_is_named_and_takes_no_side_from_real_users(study):
    outcome = study.run(pl.concat([two_sides(), ring(100, "redseed")]), seeds=SEEDS)

    assert given(study, "bot") == 0
    assert min(given(study, "red", "red"), given(study, "blue", "blue")) >= 0.95
    assert outcome.train.shares["red"][0] == pytest.approx(0.5, abs=0.02)
    assert values(study, "MATCH (u:User {ring: 1}) RETURN u.screen_name") == {f"bot_{n}" for n in range(100)}
    assert "such as @bot_0" in outcome.train.diagnostics.warnings(names=True)[0]
    page = outcome.report.read_text()
    assert "Ring 1 is 100 accounts" in page
    assert "bot_0" not in page


def test_a_small_side_stays_small(study):
    result = trained(study, group("red", 300), group("blue", 10, hashtags={"blueseed": 0.05}))

    assert given(study, "blue", "blue") >= 0.9
    assert given(study, "red", "blue") == 0
    assert given(study, "red", "red") >= 0.9
    assert result.shares["blue"][0] == pytest.approx(10 / 310, abs=0.015)


def test_a_seed_that_both_sides_use_is_called_weak(study):
    red = group("red", 150, hashtags={"monday": 0.06, "redseed": 0.04})
    blue = group("blue", 150, hashtags={"monday": 0.03, "blueseed": 0.04})
    trained(study, red, blue, seeds={"red": ["monday", "redseed"], "blue": ["blueseed"]})

    printed = json.loads(run(study, "train", "--json").stdout)

    seeds = {seed["hashtag"]: seed for seed in printed["diagnostics"]["seeds"]}
    users = [table.filter(pl.col("text").str.contains("#monday"))["screen_name"].n_unique() for table in (red, blue)]
    assert seeds["monday"]["agreement"] == pytest.approx(users[0] / sum(users), abs=0.05)
    assert seeds["redseed"]["agreement"] > 0.95
    assert seeds["redseed"]["share_change"] < 0.1
    assert seeds["blueseed"]["share_change"] is None
    assert given(study, "blue", "blue") >= 0.95
    estimate, low, high = printed["shares"]["red"]
    assert low < 0.5 < high < low + 0.15
    assert estimate == pytest.approx(0.5, abs=0.02)


def test_an_account_has_the_side_of_its_retweeters_and_never_of_its_attackers(study):
    attacks = [f"red_{user}: @{target} shame" for user in range(40) for target in ("silent", "lurker")]
    retweets = [f"blue_{user}: RT @leader: hello" for user in range(30)]
    trained(study, two_sides(), posts(*attacks, *retweets, "lurker: commonaa commonab"))

    users = study.stances().set_index("screen_name")
    assert users.loc["leader", "stance"] == "blue"
    assert users.loc[["silent"], "leaning"].isna().all()
    assert users.loc["lurker", "confidence"] < 0.6

    measured = study.polarization(shuffles=0)
    assert measured.edges - measured.authors_only.edges == 30
    assert measured.no_posts_share == pytest.approx(30 / measured.edges)
    assert run(study, "train").stdout.startswith("Of the authors who take a side, ")
