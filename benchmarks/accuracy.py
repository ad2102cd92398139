"""Accuracy on the labelled corpora, with ablations. Gold labels are read only after predicting.

python benchmarks/accuracy.py [CORPUS...]
"""

import sys
from collections import defaultdict
from dataclasses import replace

import numpy as np
import pandas as pd
from corpora import SEEDED, corpus, loaded, print_table
from sklearn.metrics import f1_score

from stancegraph import Study
from stancegraph.cypher.runs import Runs
from stancegraph.cypher.users import Users
from stancegraph.features import views
from stancegraph.features.evidence import Evidence
from stancegraph.gnn.data import user_graph
from stancegraph.labels.training import stored_labels
from stancegraph.model.inputs import gather
from stancegraph.model.prediction import predict
from stancegraph.model.settings import ModelSettings

RANDOM_SEEDS = (0, 1, 2)


def with_gold(study: Study, name: str) -> pd.DataFrame:
    """Every user's results, and `gold`. A gold user who is not in the graph is a row of blanks."""
    gold = pd.read_csv(corpus(name) / "gold.csv", dtype=str)
    key, users = gold.columns[0], study.stances()
    users = users.join(
        study.query("MATCH (u:User) RETURN u.id AS id, u.seed_stance AS seed").set_index("id"), "user_id"
    )
    truth = pd.DataFrame({"key": gold[key].str.lower(), "gold": gold["stance"]})
    return users.assign(key=users[key].str.lower()).merge(truth, how="outer", on="key")


def macro_f1(gold: pd.Series, labels: pd.Series) -> float:
    judged = gold.notna()
    return 100 * f1_score(gold[judged], labels[judged].fillna(""), labels=gold[judged].unique(), average="macro")


def coverage_and_accuracy(users: pd.DataFrame, column: str) -> tuple[float, float]:
    judged = users.dropna(subset="gold")
    answered = judged.dropna(subset=column)
    return len(answered) / len(judged), (answered[column] == answered["gold"]).mean()


def decided(users: pd.DataFrame) -> dict[str, float]:
    judged = users.dropna(subset="gold")
    right = judged[judged["stance"] == judged["gold"]]["gold"].value_counts()
    given, true = judged["stance"].value_counts(), judged["gold"].value_counts()
    outside = users[users["gold"].isna() & (users["posts"] > 0)]
    coverage, accuracy = coverage_and_accuracy(users, "stance")
    return {
        "right": 100 * accuracy,
        "coverage": 100 * coverage,
        "worst side's precision": 100 * right.div(given, fill_value=0).min(),
        "worst side's recall": 100 * right.div(true, fill_value=0).min(),
        "worst error in a share": 100 * (given / given.sum()).sub(true / true.sum(), fill_value=0).abs().max(),
        "authors outside gold with a stance": 100 * outside["stance"].notna().mean(),
    }


def ablations(study: Study, users: pd.DataFrame, seed: int) -> dict[str, float]:
    """Variations on the model that was just trained, in memory."""
    evidence = Evidence(Users(study._graph))
    labels, settings = stored_labels(evidence, Runs(study._graph)), ModelSettings(random_seed=seed).resolved()
    inputs = gather(evidence, labels, settings)
    users = users.dropna(subset="user_id").set_index("user_id").loc[inputs.data.user_ids]

    def score(sides: np.ndarray) -> float:
        return macro_f1(users["gold"], pd.Series(labels.names(sides).to_list(), users.index))

    graph, content, network = predict(inputs, labels.y, settings).opinions
    accounts = views.blended(evidence, None, seed)
    graph_only = replace(inputs, data=user_graph(evidence, accounts, labels.y, labels.sides, None, seed))
    only_seeds = pd.Index(labels.sides).get_indexer(users["seed"])
    others = {model: predict(inputs, labels.y, replace(settings, model=model)).opinions[0] for model in ("gat", "gin")}
    return {
        "trained on the seeds' users only": score(predict(inputs, only_seeds, settings).leaning),
        "without the GNN": score((content + network).argmax(1)),
        "without the content model": score((graph + network).argmax(1)),
        "without belief propagation": score((graph + content).argmax(1)),
        "text only (the content model)": score(content.argmax(1)),
        "graph only (GraphSAGE on accounts)": score(predict(graph_only, labels.y, settings).opinions[0].argmax(1)),
        "GraphSAGE alone": score(graph.argmax(1)),
        "GAT alone": score(others["gat"].argmax(1)),
        "GIN alone": score(others["gin"].argmax(1)),
    }


def main(names: list[str]) -> None:
    propagation, leanings, stances = (defaultdict(lambda: defaultdict(list)) for _ in range(3))
    for name in names:
        with loaded(name) as study:
            for preset in ("paper", "default"):
                study.propagate(corpus(name) / "seeds.csv", preset=preset)
                users = with_gold(study, name)
                for stage, column in (("seeds only", "seed"), ("converged", "heuristic_stance")):
                    propagation[f"{preset}, {stage}"][name] = "{:.3f}, {:.3f}".format(
                        *coverage_and_accuracy(users, column)
                    )
            for seed in RANDOM_SEEDS:
                study.train(random_seed=seed)
                users = with_gold(study, name)
                scores = {"default": macro_f1(users["gold"], users["leaning"]), **ablations(study, users, seed)}
                for table, figures in ((leanings, scores), (stances, decided(users))):
                    for row, figure in figures.items():
                        table[row][name].append(figure)
    print_table([{"propagation: coverage, accuracy": row, **cells} for row, cells in propagation.items()])
    for title, table in (("macro-F1 of `leaning`", leanings), ("`stance`, in %", stances)):
        print_table(
            [
                {title: row, **{name: f"{np.mean(each):.1f}" for name, each in cells.items()}}
                for row, cells in table.items()
            ]
        )


if __name__ == "__main__":
    main(sys.argv[1:] or list(SEEDED))
