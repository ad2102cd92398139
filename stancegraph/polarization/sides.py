"""The side of each user that gets measured and shown."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from stancegraph.cypher.runs import Run, Runs
from stancegraph.cypher.users import Users
from stancegraph.errors import BadInputError
from stancegraph.labels import files
from stancegraph.labels.sides import Sides
from stancegraph.loaders.sources import PathLike
from stancegraph.text import UNDECIDED


@dataclass(frozen=True)
class Partition:
    sides: list[str]
    side: NDArray[np.int64]
    """Each user's side as an index into `sides`, or -1."""
    included: NDArray[np.bool_]
    """False for the accounts that training was told to exclude, which are in no share and no measure."""
    run: Run | None = None
    """The step that gave the labels."""

    @classmethod
    def of(
        cls, stances: pl.Series, sides: list[str], run: Run | None, excluded: pl.Series | None = None
    ) -> "Partition":
        side = stances.cast(pl.Enum(sides)).to_physical().cast(pl.Int64).fill_null(-1).to_numpy()
        return cls(sides, side, np.ones(len(side), bool) if excluded is None else excluded.is_null().to_numpy(), run)

    @property
    def stances(self) -> pl.Series:
        return pl.Series("stance", [*self.sides, None], pl.String).gather(self.side)


def current_partition(users: Users, runs: Runs) -> Partition:
    """From the furthest step that is current: training, named clusters, propagation or clusters. It may be empty."""
    if run := runs.current("train"):
        stored = users.properties("stance", "excluded")
        return Partition.of(stored["stance"], run.figures["sides"], run, stored["excluded"])
    if run := runs.current("name clusters") or runs.current("propagate") or runs.current("cluster"):
        if run.step == "propagate":
            return Partition.of(users.properties("heuristic_stance").to_series(), run.settings["sides"], run)
        names, clusters = run.figures["names"], users.properties("cluster").to_series().cast(pl.String)
        stances = clusters.replace_strict(names, default=None, return_dtype=pl.String)
        return Partition.of(stances, sorted(set(names.values())), run)
    return Partition.of(pl.repeat(None, len(users), dtype=pl.String, eager=True), [], None)


def read_partition(users: Users, path: PathLike) -> Partition:
    """From a file of `user_id` or `screen_name`, and `stance`. A blank, "neutral" or "undecided" is no side."""
    sides = Sides()
    table = files.locate(files.read_users(path), users, path)
    table = table.filter(pl.col("stance").str.to_lowercase() != UNDECIDED, ~files.is_neutral())
    spelt = {name: sides.add(name) for name in table["stance"].unique(maintain_order=True)}
    if len(sides.names) < 2:
        raise BadInputError(f"{path} needs users of this study on at least two sides. Check its stance column.")
    table = files.one_label_each(table.with_columns(pl.col("stance").replace(spelt)), path)
    stances = pl.repeat(None, len(users), dtype=pl.String, eager=True).scatter(table["row"], table["stance"])
    return Partition.of(stances, sides.names, None)
