"""The hashtags, words, accounts and neighbours behind one user's label."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from stancegraph.cypher.graph import Graph
from stancegraph.cypher.runs import Run, Runs
from stancegraph.cypher.users import COLUMNS, Users
from stancegraph.errors import BadInputError
from stancegraph.features.evidence import profile_text, words_in
from stancegraph.presets import OPINIONS

SHOWN = 8


@dataclass(frozen=True)
class Explanation:
    user_id: str
    screen_name: str | None
    posts: int
    stance: str | None
    leaning: str | None
    confidence: float | None
    excluded: bool | None
    training_stance: str | None
    training_source: str | None
    support: dict[str, float]
    """Each part of the model's log-odds for the leaning over the next likeliest side."""
    hashtags: list[dict[str, Any]]
    """Those with a side from propagation first, then those that the content model weighs most."""
    words: list[dict[str, Any]]
    accounts: list[dict[str, Any]]
    """Whom the user retweets and talks to most, with their stances."""
    neighbours: dict[str, int]
    """The stances of everyone that the user addresses or is addressed by."""


def explain(graph: Graph, name: str) -> Explanation:
    runs = Runs(graph)
    trained, everyone = runs.require("train"), Users(graph)
    row = everyone.find(pl.Series([name]), pl.Series([name]))[0]
    if row is None:
        raise BadInputError(f'this study has no user "{name}". Give an id, or a handle that only one user has had.')
    user = Users(graph, everyone.table[row])
    stored = user.properties(*(key for key in Explanation.__annotations__ if key in COLUMNS)).row(0, named=True)

    uses = user.read("export/uses", {"item": pl.String, "count": pl.Int64})
    texts = user.read("export/texts", {"text": pl.String})
    profile = profile_text(user)
    weights = _term_weights(graph, trained)
    words = pl.concat([_weighed(_words(texts), "word", weights), _weighed(_words(profile), "profile", weights)])
    hashtags = _weighed(uses, "hashtag", weights, keep_unknown=True)
    labelled = graph.run("propagate/labelled_hashtags") if runs.current("propagate") else []
    propagated = pl.col("item").replace_strict(
        {tag["hashtag"]: tag["stance"] for tag in labelled}, default=None, return_dtype=pl.String
    )
    hashtags = hashtags.with_columns(side=pl.coalesce(propagated, "side"), propagated=propagated.is_not_null())
    hashtags = hashtags.drop_nulls("side").sort(
        "propagated", pl.when("propagated").then("count"), descending=True, maintain_order=True
    )

    ties = graph.run("results/neighbours", id=stored["user_id"])
    stances = {tie["account"]: tie["stance"] or "undecided" for tie in ties}
    stored["support"] = dict(zip(OPINIONS, stored["support"] or [], strict=False))
    return Explanation(
        **stored,
        hashtags=hashtags.head(SHOWN)
        .select(hashtag="item", posts="count", side="side", propagated="propagated")
        .to_dicts(),
        words=words.sort("pull", descending=True)
        .head(SHOWN)
        .select("count", "side", word="item", where="kind")
        .to_dicts(),
        accounts=[
            {key: tie[key] for key in ("account", "retweets", "talk", "stance")} for tie in ties if tie["outgoing"]
        ][:SHOWN],
        neighbours=dict(Counter(stances.values()).most_common()),
    )


def _words(texts: pl.DataFrame) -> pl.DataFrame:
    return (
        texts.select(item=words_in(pl.col("text")))
        .explode("item")
        .group_by("item")
        .len("count")
        .cast({"count": pl.Int64})
    )


def _term_weights(graph: Graph, trained: Run) -> pl.DataFrame:
    """Each `term`, the `side` that it speaks for, and its `weight` for that side over the least likely."""
    stored, sides = graph.run("results/terms", id=trained.id)[0], trained.figures["sides"]
    weights = np.reshape(stored["weights"], (-1, len(sides)))
    return pl.DataFrame(
        {
            "term": pl.Series(stored["terms"], dtype=pl.String),
            "side": pl.Series(sides)[weights.argmax(axis=1)],
            "weight": np.ptp(weights, axis=1),
        }
    )


def _weighed(counts: pl.DataFrame, kind: str, weights: pl.DataFrame, keep_unknown: bool = False) -> pl.DataFrame:
    terms = counts.select("item", "count", kind=pl.lit(kind), term=f"{kind} " + pl.col("item"))
    weighed = terms.join(weights, on="term", how="left" if keep_unknown else "inner")
    return weighed.with_columns(pull=pl.col("weight") * pl.col("count").log1p()).sort(
        "pull", "item", descending=True, nulls_last=True
    )
