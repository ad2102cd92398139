"""Any other table, with its columns guessed by name."""

import polars as pl

from stancegraph.errors import BadInputError
from stancegraph.loaders.formats.base import TableFormat, is_true, listed_hashtags, listed_urls


def _finish(posts: pl.DataFrame) -> pl.DataFrame:
    if posts["author_handle"].str.contains(r"^\{.*:").any():
        raise BadInputError(
            "the author column holds whole objects, not handles. "
            "Load the JSON that the table was made from, or name another column with --column author_handle=NAME."
        )
    day, clock = pl.col("created_at"), pl.col("clock")
    is_split = ~day.str.contains(":") & clock.str.contains(r"^\s*\d\d?:\d\d")
    joined = pl.when(is_split).then(day + " " + clock).otherwise(day)
    return posts.with_columns(listed_hashtags(), listed_urls(), is_true("is_retweet"), created_at=joined)


ANY_TABLE = TableFormat(
    "table",
    signature="",
    columns={
        "id": "tweet_id status_id post_id id_str id",
        "text": "full_text raw_content text tweet_text tweet content body message post original_tweet status",
        "created_at": "created_at tweet_created_at tweet_created tweet_time tweet_date timestamp datetime "
        "posted_at published_at created date time",
        "clock": "time",
        "lang": "lang language tweet_language",
        "likes": "likes like_count likes_count favorite_count favorites favourites",
        "conversation_id": "conversation_id thread_id",
        "author_id": "user_id_str author_id user_id from_user_id account_id",
        "author_handle": "author_handle screen_name user_screen_name author_username handle user_handle username "
        "from_user author user account name",
        "author_name": "author_name display_name user_display_name full_name user_name name",
        "description": "user_description author_description description user_bio bio",
        "location": "user_location author_location location",
        "retweet_id": "retweeted_tweet_id retweeted_status_id retweeted_id retweet_id",
        "retweet_user_id": "retweeted_user_id retweeted_author_id retweet_user_id",
        "retweet_handle": "retweeted_screen_name retweeted_username retweeted_user retweet_handle",
        "quote_id": "quoted_tweet_id quoted_status_id_str quoted_status_id quoted_id quote_id",
        "quote_user_id": "quoted_user_id quoted_author_id quote_user_id",
        "quote_handle": "quoted_screen_name quoted_username quoted_user quote_handle",
        "reply_id": "in_reply_to_status_id_str in_reply_to_status_id in_reply_to_tweet_id replied_tweet_id "
        "reply_to_tweet_id reply_to_id reply_id",
        "reply_user_id": "in_reply_to_user_id_str in_reply_to_user_id replied_user_id reply_to_user_id reply_user_id",
        "reply_handle": "in_reply_to_screen_name in_reply_to_username reply_to_screen_name reply_handle",
        "is_retweet": "is_retweet",
        "hashtags": "hashtags",
        "urls": "expanded_urls urls",
    },
    finish=_finish,
)
