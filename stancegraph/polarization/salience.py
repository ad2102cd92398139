"""Hashtags, accounts and websites, scored by how exclusively each side uses them."""

import polars as pl

from stancegraph.features.evidence import Bag
from stancegraph.features.valence import valence
from stancegraph.features.vectors import by_group
from stancegraph.polarization.sides import Partition

LEAST_VALENCE = 0.5
"""A side's own elements are those that it uses at least three times as readily as the other sides do."""

_SCHEMA = pl.Schema({"item": pl.String(), "side": pl.String(), "users": pl.Int64(), "valence": pl.Float64()})


def valences(bag: Bag, partition: Partition) -> pl.DataFrame:
    """For each `item` and each `side` that uses it: how many of that side's `users` do, and its `valence`.

    Users are counted, not posts, so that one tireless user cannot speak for a side.
    """
    users = by_group(bag.counts.sign(), partition.side, len(partition.sides))
    everyone, tables = users.sum(axis=0), [_SCHEMA.to_frame()]
    for index, side in enumerate(partition.sides):
        inside = users[[index]].toarray()[0]
        table = pl.DataFrame({"item": bag.items, "users": inside, "valence": valence(inside, everyone - inside)})
        tables.append(
            table.filter(pl.col("users") > 0).with_columns(side=pl.lit(side)).select(_SCHEMA.names()).cast(_SCHEMA)
        )
    return pl.concat(tables)


def most_salient(scored: pl.DataFrame, each: int) -> pl.DataFrame:
    """Each side's own elements, ranked by valence x users. Darwish et al. 2020."""
    own = scored.filter(pl.col("valence") >= LEAST_VALENCE)
    ranked = own.sort("side", -pl.col("valence") * pl.col("users"), "item")
    return ranked.filter(pl.int_range(pl.len()).over("side") < each)
