"""Posts as the nodes and relationships of the graph. Bulk import and Bolt both write these tables."""

from collections.abc import Iterator
from dataclasses import dataclass

import polars as pl

from stancegraph.loaders.copies import target_id
from stancegraph.loaders.identity import Identities
from stancegraph.loaders.posts import refers
from stancegraph.text import normalise_hashtag

REFERENCE_TYPES = {"retweet": "RETWEETS", "quote": "QUOTES", "reply": "REPLY_TO"}
TWEET_PROPERTIES = (
    *map(pl.col, ("id", "origin", "fullness", "lang", "likes", "conversation_id")),
    pl.when("promoted").then(True).alias("promoted"),
)
"""Besides `text` and `created_at`. Only an advert has `promoted`."""
TWEETS_AT_ONCE = 200_000


@dataclass(frozen=True)
class Tables:
    users: pl.DataFrame
    tweets: pl.DataFrame
    """`copies.COPY_SCHEMA`, the `author`, and the `row` of the posts that has the text. `tweet` numbers them."""
    edges: dict[str, pl.DataFrame]
    """For each type of relationship that leaves a post: the `tweet`, and the key of the other `end`."""
    posts: pl.LazyFrame

    def tweets_with_text(self) -> Iterator[pl.DataFrame]:
        """`tweets` in order and in batches, so that all the text is never in memory at once."""
        whole = self.tweets.drop_nulls("row")
        for texts in self.posts.select("row", "text").collect_batches(chunk_size=TWEETS_AT_ONCE):
            in_batch = whole.filter(pl.col("row").is_between(texts["row"].min(), texts["row"].max()))
            yield in_batch.join(texts, on="row", how="left", maintain_order="left")
        yield from (self.tweets[len(whole) :].with_columns(text=pl.lit(None, pl.String)).iter_slices(TWEETS_AT_ONCE))


def build_tables(posts: pl.LazyFrame, merged: pl.DataFrame, identities: Identities) -> Tables:
    """`merged` has the winning copies in the order of their rows, and then the stubs."""
    tweets = (
        identities.resolve(merged.lazy(), "author_id", "author_handle")
        .drop("author_id", "author_handle")
        .rename({"user": "author"})
        .with_row_index("tweet")
        .collect()
    )
    winners = posts.join(tweets.lazy().select("row", "tweet"), on="row")
    edges = {
        "TAGS": _tags(winners),
        "MENTIONS": _mentions(winners, identities),
        "CONTAINS": winners.select("tweet", end="urls").explode("end"),
        **{
            name: winners.filter(refers(kind)).select("tweet", end=target_id(kind))
            for kind, name in REFERENCE_TYPES.items()
        },
    }
    distinct = {name: rows.drop_nulls().unique().sort("tweet", "end").collect() for name, rows in edges.items()}
    return Tables(identities.users, tweets, distinct, posts)


def normalised(tags: pl.Series) -> pl.Series:
    """`normalise_hashtag`, called once for each spelling."""
    spellings = tags.drop_nulls().unique()
    names = pl.Series([normalise_hashtag(tag) or None for tag in spellings], dtype=pl.String)
    return tags.replace_strict(spellings, names, default=None, return_dtype=pl.String)


def _tags(posts: pl.LazyFrame) -> pl.LazyFrame:
    tags = posts.select("tweet", end="hashtags").explode("end").collect()
    return tags.with_columns(normalised(tags["end"])).lazy()


def _mentions(posts: pl.LazyFrame, identities: Identities) -> pl.LazyFrame:
    """An interaction counts once: the user who is retweeted or replied to is not also mentioned."""
    target_user = pl.coalesce("retweet_user_id", "reply_user_id")
    target_handle = pl.coalesce("retweet_handle", "reply_handle").str.to_lowercase()
    rows = posts.select("tweet", "mentions", target_user=target_user, target_handle=target_handle)
    is_target = (pl.col("id") == pl.col("target_user")) | (
        pl.col("handle").str.to_lowercase() == pl.col("target_handle")
    )
    others = rows.explode("mentions").unnest("mentions").filter(~is_target.fill_null(False))
    return identities.resolve(others, "id", "handle").select("tweet", end="user")
