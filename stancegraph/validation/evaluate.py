"""The `evaluate` step."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from stancegraph import metrics
from stancegraph.cypher.graph import Graph
from stancegraph.cypher.runs import Runs
from stancegraph.cypher.users import Users
from stancegraph.errors import BadInputError
from stancegraph.labels import files
from stancegraph.labels.sides import Sides
from stancegraph.loaders.sources import PathLike
from stancegraph.loaders.spreadsheet import LINE


@dataclass(frozen=True)
class Evaluation:
    users: int
    macro_f1: float
    """Of `leaning`, over all gold users in the study. A missing leaning is a miss."""
    accuracy: float | None
    """Of `stance`, over the gold users who have one."""
    coverage: float


def evaluate(graph: Graph, gold: PathLike) -> Evaluation:
    table = files.read_users(gold).drop_nulls("stance")
    sides, users = Sides(Runs(graph).require("train").figures["sides"]), Users(graph)
    for line, name in table.select(LINE, "stance").unique("stance", keep="first", maintain_order=True).rows():
        if not sides.find(name):
            raise BadInputError(f'{gold}, line {line}: "{name}" is not a side. Use: {", ".join(sides.names)}.')
    table = table.with_columns(pl.col("stance").map_elements(sides.add, pl.String))
    table = files.one_label_each(files.locate(table, users, gold), gold)
    stored = users.properties("leaning", "stance")[table["row"]].with_columns(truth=table["stance"])
    indexes = stored.select(pl.all().cast(pl.Enum(sides.names)).to_physical().cast(pl.Int64).fill_null(-1))
    leaning, stance, truth = indexes.to_numpy().T
    f1 = metrics.precision_recall_f1(metrics.confusion(truth, leaning, len(sides.names)))[2]
    accuracy = float(np.mean((stance == truth)[stance >= 0])) if np.any(stance >= 0) else None
    return Evaluation(len(truth), float(f1[np.unique(truth)].mean()), accuracy, float(np.mean(stance >= 0)))
