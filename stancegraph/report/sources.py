"""What the report draws on: the study's current results, and the rule for who may be named."""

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

PUBLIC_RETWEETERS = 25
"""An account may be named once this many others have retweeted it."""
LEAST_USERS = 5
"""A hashtag or a website that fewer use could point at a person."""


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
    def __init__(self, graph: Graph, names: bool) -> None:
        """With `names`, ordinary users may be named too."""
        self.graph, self.names, self.runs = graph, names, Runs(graph)
        self.runs.require("load")
        self.users = Users(graph)
        self.evidence, self.partition = Evidence(self.users), current_partition(self.users, self.runs)
        self.sides = self.partition.sides
        self.no_side = no_side(self.sides) if self.sides else "everyone"
        self.colours = dict(zip(self.sides, cycle(SIDE_COLOURS))) | {self.no_side: UNDECIDED_COLOUR}

    @cached_property
    def people(self) -> pl.DataFrame:
        """A row a user, with their `side` (null if excluded) and the `account` that names them (null if private)."""
        results = "screen_name", "leaning", "confidence", "x", "y", "influence"
        table = self.users.table.hstack(current_properties(self.users, self.runs, *results))
        retweeters = np.bincount(self.evidence.interactions["retweets"].indices, minlength=len(table))
        table = table.with_columns(retweeters=retweeters)
        is_public = (pl.col("retweeters") >= PUBLIC_RETWEETERS) | self.names
        return table.with_columns(
            side=pl.when(pl.Series(self.partition.included)).then(self.partition.stances.fill_null(self.no_side)),
            account=pl.when(is_public).then(pl.coalesce("@" + pl.col("screen_name"), "user " + pl.col("id"))),
        )

    @cached_property
    def authors(self) -> pl.DataFrame:
        """The `people` who count in shares."""
        return self.people.filter(pl.col("posts") > 0, pl.col("side").is_not_null())

    def gives_nobody_away(self, term: pl.Expr) -> pl.Expr:
        """False for a word, a hashtag or a website that spells the handle of a private author."""
        private = self.people.filter(pl.col("account").is_null(), pl.col("posts") > 0)["screen_name"]
        return ~term.str.extract(r"^([^.]*)").is_in(private.str.to_lowercase().implode())
