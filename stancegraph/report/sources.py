"""What the report draws on: the study's current results, and the rule for who may be named."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import cycle

import numpy as np
import polars as pl
from markupsafe import Markup

from stancegraph.cypher.graph import Graph
from stancegraph.cypher.runs import Runs
from stancegraph.cypher.users import Users
from stancegraph.database.browser import SIDE_COLOURS, UNDECIDED_COLOUR
from stancegraph.features.evidence import Evidence
from stancegraph.labels.stances import current_properties
from stancegraph.polarization.sides import current_partition
from stancegraph.text import no_side

LEAST_USERS = 5
"""A hashtag or a website that fewer use could point at a person."""
WITHHELD = "(withheld)"
"""Stands in a figure for a name that it may not show."""


@dataclass(frozen=True)
class Figure:
    name: str
    """Names the files that it is saved as."""
    title: str
    caption: str
    data: pl.DataFrame
    svg: Markup | None = None
    """Without a chart, the data is shown as a table."""


@dataclass(frozen=True)
class Section:
    title: str
    figures: list[Figure]
    paragraphs: list[str] = field(default_factory=list)


class Sources:
    def __init__(self, graph: Graph, names: bool = False, public: Sequence[str] = ()) -> None:
        """Nobody may be named but the users whose ids are `public`, or with `names` everyone."""
        self.graph, self.names, self.public, self.runs = graph, names, public, Runs(graph)
        self.runs.require("load")
        self.users = Users(graph)
        self.evidence, self.partition = Evidence(self.users), current_partition(self.users, self.runs)
        self.sides = self.partition.sides
        self.no_side = no_side(self.sides) if self.sides else "everyone"
        self.colours = dict(zip(self.sides, cycle(SIDE_COLOURS))) | {self.no_side: UNDECIDED_COLOUR}

    @cached_property
    def people(self) -> pl.DataFrame:
        """A row a user, with their `side` (null if excluded) and the `account` that names them (null if withheld)."""
        results = "screen_name", "leaning", "confidence", "x", "y", "influence"
        table = self.users.table.hstack(current_properties(self.users, self.runs, *results))
        retweeters = np.bincount(self.evidence.interactions["retweets"].indices, minlength=len(table))
        name = pl.coalesce("@" + pl.col("screen_name"), "user " + pl.col("id"))
        return table.with_columns(
            retweeters=retweeters,
            side=pl.when(pl.Series(self.partition.included)).then(self.partition.stances.fill_null(self.no_side)),
            account=pl.when(pl.col("id").is_in(self.public) | self.names).then(name),
        )

    @cached_property
    def authors(self) -> pl.DataFrame:
        """The `people` who count in shares."""
        return self.people.filter(pl.col("posts") > 0, pl.col("side").is_not_null())

    def note_on_names(self, accounts: pl.Series) -> str:
        """For the caption of a figure about these `account`s: a sentence if any of their names is withheld."""
        if not accounts.has_nulls():
            return ""
        return " Names are withheld" + (", but for the accounts listed as public." if self.public else ".")
