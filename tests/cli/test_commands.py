import csv
import json
import subprocess
import sys

import pytest

from tests.support import cli, posts


def test_help_imports_no_heavy_library():
    script = "import sys, stancegraph.cli; print(*sys.modules)"
    imported = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    assert not imported & {"numpy", "polars", "pandas", "neo4j", "torch"}


def test_run_from_files_to_stances(study, tmp_path):
    posts("ann: #yes trees", "bob: #no cars", "=cat: trees", "dan: off topic").rename({"text": "said"}).write_csv(
        tmp_path / "a.csv"
    )
    options = ["--side", "pro=#Yes", "--side", "anti=no", "--column", "text=said", "--keywords", "trees,#no"]

    done = cli("run", tmp_path, *options, "--model", "gin", "--json", study=study)

    result = json.loads(done.stdout)
    assert (result["load"]["posts"], result["propagate"]["users"]) == (3, {"anti": 1, "pro": 1})
    assert result["report"] == str(study.path / "report.html")
    assert "Round 1: anti 1 user" in done.stderr
    with (study.path / "stances.csv").open() as file:
        assert {row["screen_name"] for row in csv.DictReader(file)} == {"ann", "bob", "'=cat"}
    assert "pro: 1 user; #yes" in cli("propagate", *options[:4], study=study).stdout


def test_query_prints_rows_as_a_table_or_json(demo):
    cypher = "MATCH (t:Tweet) WITH t LIMIT 1 UNWIND [$id, null] AS n RETURN n, t, date('2020-01-02') AS day, $s AS s"
    options = ["--param", "id=1234567890123456789", "--param", "s=a\x1b[31mb"]

    first, second = json.loads(cli("query", cypher, *options, "--json", study=demo).stdout)

    assert (first["n"], second["n"], first["day"]) == (1234567890123456789, None, "2020-01-02")
    assert first["t"]["created_at"].startswith("2024-03")
    assert "a [31mb" in cli("query", cypher, *options, study=demo).stdout


def test_inspect_and_explain_read_well(demo):
    shown = cli("inspect", demo.path / "tweets.csv").stdout
    assert shown.startswith("20,000 posts by ")
    assert "retweeted_tweet_id" in shown
    assert "nocarban" in cli("hashtags", study=demo).stdout
    assert cli("missing", study=demo).returncode == 0
    assert "graph neural network" in cli("explain", "9000001", study=demo).stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["run", "nowhere.csv", "--topic", "guns"], "there is no file or folder nowhere.csv"),
        (["run", "nowhere.csv", "--side", "pro=yes"], "at least two sides"),
        (["propagate", "--side", "pro"], "--side takes SIDE=TAG,TAG"),
        (["propagate", "--topic", "tea"], "Choose from: guns, climate"),
        (["run", "nowhere.csv", "--labels", "typo.csv"], "there is no file typo.csv"),
        (["run", "nowhere.csv", "--device", "meta"], 'the device "meta" is not available'),
        (["status"], "there is no study"),
        (["query", "RETURN 1", "--uri", "nonsense"], "is not a Neo4j address"),
    ],
)
def test_bad_input_gets_one_short_message(tmp_path, monkeypatch, arguments, message):
    monkeypatch.setenv("NEO4J_PASSWORD", "unused")
    done = cli(*arguments, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.startswith("Error: ")
    assert message in done.stderr
    assert done.stderr.count("\n") == 1


def test_escape_codes_in_errors_and_warnings_are_shown_as_text(study, tmp_path, capsys):
    codes, shown = "\x1b[31m\x1b]0;title\x07\x9b2J", r"\x1b[31m\x1b]0;title\x07\x9b2J"
    (tmp_path / "a.csv").write_text(f"a{codes},b\n1,2\n", encoding="utf-8")
    assert shown in cli("inspect", tmp_path / "a.csv").stderr

    study.load(posts("ann: hello @cat"))
    (tmp_path / "public.csv").write_text(f"screen_name\nann\nbob{codes}\n", encoding="utf-8")
    study.report(public=tmp_path / "public.csv")
    assert f"bob{shown} (line 3)" in capsys.readouterr().err
