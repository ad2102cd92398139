"""One post from its many copies, whatever their order.

The fullest copy gives the text, the author and the relationships. Each other property is the best
that any copy has.
"""

import polars as pl

from stancegraph.loaders.posts import REFERENCES, digest, refers

ORIGIN = pl.Enum(["stub", "embedded", "collected"])
COPY_SCHEMA = pl.Schema(
    {
        "id": pl.String(),
        "origin": ORIGIN,
        "fullness": pl.Int64(),
        "created_at": pl.Datetime("us", "UTC"),
        "lang": pl.String(),
        "likes": pl.Int64(),
        "conversation_id": pl.String(),
        "promoted": pl.Boolean(),
    }
)


def copies_in(posts: pl.LazyFrame) -> pl.DataFrame:
    """The posts, by `row`, and a stub for each post that they refer to."""
    whole = posts.select(
        *(name for name in COPY_SCHEMA if name not in ("origin", "fullness")),
        "row",
        "author_id",
        "author_handle",
        origin=pl.when("embedded").then(pl.lit("embedded", ORIGIN)).otherwise(pl.lit("collected", ORIGIN)),
        fullness=_fullness(),
    )
    targets = (
        posts.filter(refers(kind)).select(
            id=target_id(kind), author_id=f"{kind}_user_id", author_handle=f"{kind}_handle"
        )
        for kind in REFERENCES
    )
    known = 2 * pl.col("author_id").is_not_null() + pl.col("author_handle").is_not_null()
    stubs = pl.concat(targets).unique().with_columns(origin=pl.lit("stub", ORIGIN), fullness=known.cast(pl.Int64))
    return pl.concat([whole.collect(), stubs.sort(pl.all()).collect()], how="diagonal")


def target_id(kind: str) -> pl.Expr:
    """The post that a post refers to. With no id, a stub is known by its author and the retweeted text."""
    author = pl.coalesce(pl.col(f"{kind}_handle").str.to_lowercase(), f"{kind}_user_id")
    text = pl.col("text").str.replace(r"^RT @\S+\s*", "") if kind == "retweet" else pl.lit("")
    lacking = pl.col(f"{kind}_id").is_null()
    return pl.coalesce(f"{kind}_id", pl.format("stub:{}", digest(author, pl.when(lacking).then(text))))


def merge(copies: pl.DataFrame) -> pl.DataFrame:
    """One row a post. Of equally full copies the first wins, so put the stored ones first."""
    rows = len(copies)
    from_the_end = rows - 1 - pl.col("copy").cast(pl.Int128)
    merged = (
        copies.lazy()
        .with_row_index("copy")
        .group_by("id")
        .agg(
            pl.col("origin", "lang", "likes", "conversation_id").max(),
            pl.col("created_at", "promoted").min(),
            best=(pl.col("fullness").cast(pl.Int128) * rows + from_the_end).max(),
        )
        .with_columns(best=(rows - 1 - pl.col("best") % rows).cast(pl.UInt32))
        .sort("best")
        .collect()
    )
    return merged.hstack(copies.drop(merged.columns, strict=False)[merged["best"]]).drop("best")


def _fullness() -> pl.Expr:
    """Ranks copies by length of text, then by how much else they know, then by an arbitrary but fixed order."""
    details = pl.sum_horizontal(
        pl.col("^(author|retweet|quote|reply)_(id|user_id|handle)$").is_not_null(),
        pl.col("mentions").list.eval(pl.element().struct.field("id")).list.drop_nulls().list.len(),
        pl.col("urls", "hashtags").list.len(),
    )
    length = pl.col("text").str.len_chars().fill_null(0).cast(pl.Int64) + 1
    link_length = pl.col("urls").list.join("").str.len_bytes()  # a followed link is longer than a shortened one
    rank = length * 2**6 + details.clip(0, 2**6 - 1)
    return (rank * 2**12 + link_length.clip(0, 2**12 - 1)) * 2**12 + (pl.col("digest") % 2**12).cast(pl.Int64)
