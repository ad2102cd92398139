"""The default against the scripted paper on the same weakened seeds: one hashtag gone, or one side cut to three users.

python benchmarks/weak_seeds.py [CORPUS...]
"""

import copy
import sys
from collections.abc import Iterator

import numpy as np
import pandas as pd
from corpora import SEEDED, corpus, loaded, print_table, shared
from gold import macro_f1, with_gold

from stancegraph import Study
from stancegraph.errors import SeedError

sys.path.append(str(shared("baselines")))
import papers

SEED_USERS = """MATCH (u:User)-[:USES]->(h:Hashtag) WHERE h.name IN $tags
RETURN DISTINCT u.id AS id, toLower(u.screen_name) AS handle ORDER BY id"""
HIDE = """MATCH (u:User)-[r:USES]->(h:Hashtag) WHERE h.name IN $tags AND NOT u.id IN $kept
CREATE (u)-[:HIDDEN {count: r.count}]->(h) DELETE r"""
RESTORE = "MATCH (u)-[r:HIDDEN]->(h) CREATE (u)-[:USES {count: r.count}]->(h) DELETE r"


def ours(study: Study, name: str, seeds: pd.DataFrame) -> float:
    study.propagate(seeds.groupby("stance")["hashtag"].agg(list).to_dict())
    study.train()
    users = with_gold(study, name)
    return macro_f1(users["gold"], users["leaning"])


def trials(study: Study, name: str) -> Iterator[tuple[str, str, float, float]]:
    seeds, script = pd.read_csv(corpus(name) / "seeds.csv"), papers.read(corpus(name))
    embedded, embed = papers.embed(script), papers.embed
    papers.embed = lambda _: embedded
    columns = script_columns(script)
    for hashtag in seeds["hashtag"]:
        fewer, weakened = seeds[seeds["hashtag"] != hashtag], copy.copy(script)
        weakened.seeds = np.where(columns == hashtag, -1, script.seeds)
        if hashtag in columns and fewer["stance"].nunique() == seeds["stance"].nunique():
            try:
                yield "one hashtag removed", hashtag, ours(study, name, fewer), papers.gnn(weakened)["macro_f1"]
            except SeedError:  # it was the only one of its side that anybody uses
                continue
    for side, tags in seeds.groupby("stance")["hashtag"].agg(list).items():
        kept, weakened = study.query(SEED_USERS, tags=tags).sample(3, random_state=0), copy.copy(script)
        weakened.used = script.used.tolil()
        weakened.used[np.ix_(~script.users.isin([*kept["id"], *kept["handle"]]), columns.isin(tags))] = 0
        weakened.used = weakened.used.tocsr()
        study.query(HIDE, tags=tags, kept=kept["id"].tolist())
        yield "one side cut to three", side, ours(study, name, seeds), papers.gnn(weakened)["macro_f1"]
        study.query(RESTORE)
    papers.embed = embed


def script_columns(script) -> pd.Index:
    """The hashtags behind the columns of the script's matrix, which it does not keep."""
    body = script.tweets.text.str.replace(r"^RT @\w+:?|https?://\S+", "", regex=True).str.lower()
    return pd.Index(body.str.findall(r"#(\w+)\b(?!…)").map(lambda tags: sorted(set(tags))).explode().dropna().unique())


def main(names: list[str]) -> None:
    rows = []
    for name in names:
        with loaded(name) as study:
            results = pd.DataFrame(trials(study, name), columns=["kind", "what", "ours", "paper"])
        for kind, group in results.groupby("kind"):
            closest = group.loc[(group["ours"] - group["paper"]).idxmin()]
            rows.append(
                {
                    "corpus": name,
                    "seeds": kind,
                    "wins": f"{(group['ours'] > group['paper']).sum()} of {len(group)}",
                    "default, mean": f"{group['ours'].mean():.1f}",
                    "paper, mean": f"{group['paper'].mean():.1f}",
                    "closest": f"{closest['what']}: {closest['ours']:.1f} to {closest['paper']:.1f}",
                }
            )
    print_table(rows)


if __name__ == "__main__":
    main(sys.argv[1:] or list(SEEDED))
