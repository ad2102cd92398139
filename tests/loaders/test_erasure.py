import polars as pl
import pytest

from stancegraph.errors import BadInputError
from tests.support import cli, edges, posts, snapshot, values

LINES = (
    "Zelda: my secret #one #mine",
    "Zelda: RT @cat: hello #two",
    "bob: RT @Zelda: my secret #one #mine",
    "bob: I agree with @zelda and @zelda2 #one https://x.com/zelda/status/1",
    "cat: hello #two",
)


def test_a_person_leaves_the_graph_and_the_results_and_stays_out(study):
    table = posts(*LINES).with_columns(name=pl.lit("Fan of @Zelda"), location=pl.lit("next to @zelda"))
    study.load(table)
    study.propagate({"x": ["one"], "y": ["two"]})
    study.report(names=True)
    study.export()
    with pytest.raises(BadInputError, match="nobody was erased"):
        study.erase("zelda", "nobody")
    assert "secret" in str(snapshot(study))

    assert "Erased 1 user" in cli("erase", "@ZELDA", study=study).stdout
    after = snapshot(study)
    files = [file.read_text() for file in study.path.rglob("*") if file.is_file()]
    everything = str([after, files, values(study, "MATCH (r:Run) RETURN r.figures")]).lower()
    assert "zelda" not in everything.replace("zelda2", "")
    assert "secret" not in everything
    assert edges(study, "USES", "count") == {("handle:bob", "one", 1), ("handle:cat", "two", 1)}
    assert study.stances().set_index("screen_name")["heuristic_stance"]["bob"] == "x"

    assert study.load(table).new_posts == 0
    assert snapshot(study) == after
    assert study.erase("zelda").users == 0


def test_erasing_deletes_no_file_of_the_researchers(study):
    study.load(posts(*LINES))
    exported = study.export("gexf").files[0]
    theirs = [study.path / "notes.outdated.txt", study.path / "export" / "posts.csv"]
    for file in theirs:
        file.write_text("mine")
    study.erase("zelda")
    assert not exported.exists()
    assert [file.read_text() for file in theirs] == ["mine", "mine"]


def test_an_id_follows_a_new_handle_and_spares_the_old_handles_next_owner(study):
    def table(*rows):
        return pl.DataFrame(rows, ["tweet_id", "user_id", "screen_name", "text", "retweeted_tweet_id"], orient="row")

    study.load(table(("10", "1", "old", "first", None), ("11", "2", "bob", "hello", None)))
    study.erase("1")
    study.load(
        table(("12", "1", "new", "again", None), ("13", "3", "old", "hi", None), ("14", "2", "bob", "first", "10"))
    )
    assert values(study, "MATCH (u:User) RETURN u.id") == {"2", "3"}
    assert values(study, "MATCH (t:Tweet) RETURN t.id") == {"11", "13"}
