"""academictwitteR: its pairs of JSON files, and its "tidy" table."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import PurePath
from typing import Any

import polars as pl

from stancegraph.loaders.formats.base import TableFormat, carried_columns
from stancegraph.loaders.sources import ARCHIVE_DAMAGE, Source

_PAIRED = re.compile(r"(data|users)(_\d*\.json.*)")


def partner(source: Source, role: str) -> Source | None:
    """The "users" file beside a `data_<id>.json`, or the "data" file beside a `users_<id>.json`."""
    match = _PAIRED.fullmatch(PurePath(source.name).name)
    other = source.sibling(role + match[2]) if match and match[1] != role else None
    if other:
        with (other if role == "data" else source).open() as data, suppress(*ARCHIVE_DAMAGE):
            if data.read(64).lstrip().startswith(b"["):  # other tools' files may have such names too
                return other
    return None


def as_page(tweets: Iterator[tuple[int, Any]], includes: Iterator[tuple[int, Any]]) -> Iterator[tuple[int, Any]]:
    """Put the API v2 page that the two files were cut from together again."""
    yield 1, {"data": [tweet for _, tweet in tweets], "includes": next(includes, (0, None))[1]}


def _finish(posts: pl.DataFrame) -> pl.DataFrame:
    kinds = {"retweet": "retweeted", "quote": "quoted"}
    posts = posts.with_columns(
        pl.when(pl.col("source_type") == word).then(f"source_{part}").alias(f"{kind}_{part}")
        for kind, word in kinds.items()
        for part in ("id", "user_id", "text")
    )
    opening = pl.col("text").str.extract(r"^(RT @\w+: )").fill_null("")
    whole = pl.coalesce(opening + pl.col("retweet_text").replace(["", "NA"], None), "text")
    carried = (carried_columns(posts, kind) for kind in kinds)
    return pl.concat([posts.with_columns(text=whole), *carried], how="diagonal")


TIDY = TableFormat(
    "academictwitteR",
    signature="tweet_id sourcetweet_type sourcetweet_id",
    columns={
        "id": "tweet_id",
        "text": "text",
        "created_at": "created_at",
        "lang": "lang",
        "likes": "like_count",
        "conversation_id": "conversation_id",
        "author_id": "author_id",
        "author_handle": "user_username",
        "author_name": "user_name",
        "description": "user_description",
        "location": "user_location",
        "reply_user_id": "in_reply_to_user_id",
        "source_type": "sourcetweet_type",
        "source_id": "sourcetweet_id",
        "source_user_id": "sourcetweet_author_id",
        "source_text": "sourcetweet_text",
    },
    finish=_finish,
)
