import re
from urllib.parse import unquote
from xml.etree import ElementTree

import polars as pl

from stancegraph.report.sources import PUBLIC_RETWEETERS
from tests.support import cli, posts, values
from tests.validation.debate import QUICK, SEEDS, SIDES, debate, write

ODD = "=<img src=x onerror=alert(1)>\"'&\x07"


def opened(browser, path):
    page, trouble = browser.new_page(), []
    page.on("console", lambda message: trouble.append(message.text))
    page.on("request", lambda request: request.url == path.as_uri() or trouble.append(request.url))
    page.goto(path.as_uri())
    assert trouble == []
    return page


def test_the_demos_report_opens_offline_and_names_no_ordinary_user(browser, demo):
    path = demo.report().path
    page = opened(browser, path)
    assert "unvalidated" in page.locator(".verdict").inner_text()
    shown = set(page.locator("figure").evaluate_all("all => all.map(each => each.id)"))
    assert shown >= {"shares", "map", "hashtags", "accounts", "websites", "words", "interactions", "volume", "threads"}
    assert shown >= {"polarization", "polarization-over-time", "influence", "validation"}

    with page.expect_download() as download:
        page.locator("#shares").get_by_text("Save CSV").click()
    saved = dict(pl.read_csv(download.value.path()).select("side", "authors").rows())
    assert saved == demo.outcome.train.stances | {"undecided": demo.outcome.train.undecided}

    query = "MATCH (u:User) WHERE COUNT { ()-[r:INTERACTS]->(u) WHERE r.retweets > 0 } < $n RETURN u.id, u.screen_name"
    private = {name for pair in values(demo, query, n=PUBLIC_RETWEETERS) for name in pair}
    assert not private & set(re.findall(r"\w+", unquote(path.read_text())))


def test_a_coded_sample_validates_the_shares_and_corrects_them(browser, study, tmp_path):
    study.load(debate())
    study.propagate(SEEDS)
    study.train(**QUICK)
    sheet = pl.read_csv(study.sample(24).csv, infer_schema=False).fill_null("")
    answers = [(row[0], SIDES[re.search(r"\bu\d\d\b", " ".join(row))[0]]) for row in sheet.rows()]
    answers[0] = (answers[0][0], "neutral")
    scores = study.evaluate([write(tmp_path / name, *answers, header="code,stance") for name in ("a.csv", "b.csv")])

    page = opened(browser, study.report().path)
    verdict = page.locator(".verdict").inner_text()
    assert "unvalidated" not in verdict
    assert f"{scores.corrected_shares['pro'][0]:.0%} “pro”" in verdict
    assert f"{scores.neutral_share[0]:.0%} neutral" in verdict
    assert "labelled by 2 coders (Cohen's kappa 1.00)" in page.locator("body").inner_text()


def test_odd_names_stay_text_and_empty_sections_are_left_out(browser, study):
    study.load(posts("ann: #one", "bob: #two", "cat: RT @ann: #one"))
    assert study.report().sections == []
    study.propagate({ODD: ["one"], "b": ["two"]})
    page = opened(browser, study.report().path)
    assert page.locator("img, script, #volume, #validation").count() == 0
    assert ODD[:-1] in page.locator("h1").inner_text()
    assert "@ann" not in page.content()
    links = dict(page.locator("a[download]").evaluate_all("all => all.map(each => [each.download, each.href])"))
    assert ElementTree.fromstring(unquote(links["shares.svg"].split(",", 1)[1])).tag.endswith("svg")
    assert "\n\"'=<img" in unquote(links["shares.csv"])

    assert cli("report", "--names", study=study).returncode == 0
    assert "@ann" in (study.path / "report.html").read_text()
