"""4CAT's CSV exports of X, API v2 and Bluesky datasets."""

import polars as pl

from stancegraph.loaders.formats.base import TableFormat, carried_columns, is_true, listed_urls


def _finish(posts: pl.DataFrame) -> pl.DataFrame:
    posts = posts.with_columns(listed_urls(), is_true("is_retweet"), is_true("promoted"))
    return pl.concat([posts, carried_columns(posts, "quote")], how="diagonal")


FOURCAT = TableFormat(
    "4CAT",
    signature="thread_id body author",
    columns={
        "id": "id",
        "text": "body",
        "created_at": "unix_timestamp timestamp",
        "lang": "language_guess",
        "likes": "like_count likes",
        "conversation_id": "thread_id",
        "author_id": "author_id",
        "author_handle": "author",
        "author_name": "author_fullname",
        "retweet_handle": "retweeted_user",
        "quote_id": "quote_tweet_id",
        "quote_handle": "quote_author quoted_user",
        "quote_text": "quote_body",
        "reply_handle": "replied_author replied_user",
        "urls": "urls",
        "is_retweet": "is_retweet",
        "promoted": "is_promoted promoted",
    },
    finish=_finish,
)
