"""Scores of a study's results against a corpus's gold labels, among which "neutral" is no side."""

import pandas as pd
from corpora import corpus
from sklearn.metrics import f1_score

from stancegraph import Study


def with_gold(study: Study, name: str) -> pd.DataFrame:
    """Every user's results, and `gold`. A gold user who is not in the graph is a row of blanks."""
    gold = pd.read_csv(corpus(name) / "gold.csv", dtype=str)
    key, users = gold.columns[0], study.stances()
    users = users.join(
        study.query("MATCH (u:User) RETURN u.id AS id, u.seed_stance AS seed").set_index("id"), "user_id"
    )
    truth = pd.DataFrame({"key": gold[key].str.lower(), "gold": gold["stance"]})
    return users.assign(key=users[key].str.lower()).merge(truth, how="outer", on="key")


def takes_a_side(gold: pd.Series) -> pd.Series:
    return gold.notna() & (gold != "neutral")


def macro_f1(gold: pd.Series, labels: pd.Series) -> float:
    judged = takes_a_side(gold)
    return 100 * f1_score(gold[judged], labels[judged].fillna(""), labels=gold[judged].unique(), average="macro")


def coverage_and_accuracy(users: pd.DataFrame, column: str) -> tuple[float, float]:
    judged = users[takes_a_side(users["gold"])]
    answered = judged.dropna(subset=column)
    return len(answered) / len(judged), (answered[column] == answered["gold"]).mean()


def true_shares(users: pd.DataFrame) -> pd.Series:
    return users.loc[takes_a_side(users["gold"]) & (users["posts"] > 0), "gold"].value_counts(normalize=True)


def stance_scores(users: pd.DataFrame) -> dict[str, float]:
    """A neutral user with a stance counts as wrong."""
    judged = users.dropna(subset="gold")
    given, scored = judged.dropna(subset="stance"), judged.dropna(subset="leaning")
    is_right = given["stance"] == given["gold"]
    excess = scored["confidence"] - (scored["leaning"] == scored["gold"])
    return {
        "right": 100 * is_right.mean(),
        "right, on the worst side": 100 * is_right.groupby(given["stance"]).mean().min(),
        "coverage of those who take a side": 100 * coverage_and_accuracy(users, "stance")[0],
        "neutral users with a stance": 100 * judged.loc[judged["gold"] == "neutral", "stance"].notna().mean(),
        "expected calibration error": 100
        * excess.groupby(scored["confidence"] * 9.999 // 1).sum().abs().sum()
        / len(scored),
    }
