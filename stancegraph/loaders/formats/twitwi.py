"""twitwi's tables, which minet and Gazouilloire write."""

from stancegraph.loaders.formats.base import TableFormat, listed_urls

TWITWI = TableFormat(
    "twitwi",
    signature="timestamp_utc to_tweetid",
    columns={
        "id": "id",
        "text": "text",
        "created_at": "timestamp_utc",
        "lang": "lang",
        "likes": "like_count",
        "author_id": "user_id",
        "author_handle": "user_screen_name",
        "author_name": "user_name",
        "description": "user_description",
        "location": "user_location",
        "retweet_id": "retweeted_id",
        "retweet_user_id": "retweeted_user_id",
        "retweet_handle": "retweeted_user",
        "quote_id": "quoted_id",
        "quote_user_id": "quoted_user_id",
        "quote_handle": "quoted_user",
        "reply_id": "to_tweetid",
        "reply_user_id": "to_userid",
        "reply_handle": "to_username",
        "urls": "links",
    },
    finish=lambda posts: posts.with_columns(listed_urls()),
)
