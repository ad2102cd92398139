"""Twitter's releases of information operations. Small accounts have one hash as id, handle and name."""

import polars as pl

from stancegraph.loaders.formats.base import TableFormat, is_true, listed, listed_hashtags, listed_urls


def _finish(posts: pl.DataFrame) -> pl.DataFrame:
    mentioned = listed("mentions", r"""[^\s"',\[\]]+""")
    retweeted = pl.when(is_true("is_retweet")).then(mentioned.list.first())  # the column is mostly empty
    return posts.with_columns(
        listed_hashtags(),
        listed_urls(),
        is_true("is_retweet"),
        retweet_user_id=pl.coalesce(pl.col("retweet_user_id").replace("", None), retweeted),
        mentions=mentioned.fill_null([]).list.eval(pl.struct(id=pl.element(), handle=pl.lit(None, pl.String))),
    )


INFO_OPS = TableFormat(
    "information operations",
    signature="tweetid userid user_display_name user_screen_name",
    columns={
        "id": "tweetid",
        "text": "tweet_text",
        "created_at": "tweet_time",
        "lang": "tweet_language",
        "likes": "like_count",
        "author_id": "userid",
        "author_handle": "user_screen_name",
        "author_name": "user_display_name",
        "description": "user_profile_description",
        "location": "user_reported_location",
        "is_retweet": "is_retweet",
        "retweet_id": "retweet_tweetid",
        "retweet_user_id": "retweet_userid",
        "quote_id": "quoted_tweet_tweetid",
        "reply_id": "in_reply_to_tweetid",
        "reply_user_id": "in_reply_to_userid",
        "mentions": "user_mentions",
        "hashtags": "hashtags",
        "urls": "urls",
    },
    finish=_finish,
)
