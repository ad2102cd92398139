"""Twitter API v1.1: streams, timelines and search pages."""

from collections.abc import Iterator

from stancegraph.loaders.formats.base import Fields, Json, JsonFormat, Post, accounts, child, children, link, texts

STATUS = {
    "created_at": "created_at",
    "lang": "lang",
    "likes": "favorite_count",
    "conversation_id": "conversation_id_str",
    "quote_id": "quoted_status_id_str quoted_status_id",
    "reply_id": "in_reply_to_status_id_str in_reply_to_status_id",
    "reply_user_id": "in_reply_to_user_id_str in_reply_to_user_id",
    "reply_handle": "in_reply_to_screen_name",
}
FIELDS = Fields(
    id="id_str id",
    text="extended_tweet.full_text full_text text",
    author_id="user.id_str user.id",
    author_handle="user.screen_name",
    author_name="user.name",
    description="user.description",
    location="user.location",
    **STATUS,
)


def entities(listing: Json) -> Post:
    return {
        "mentions": accounts(children(listing, "user_mentions"), "id_str", "screen_name"),
        "urls": texts(children(listing, "urls"), "expanded_url"),
    }


def _tweet(status: Json) -> Iterator[Post]:
    if not status:
        return
    post = FIELDS.read(status) | entities(child(status, "extended_tweet", "entities") or child(status, "entities"))
    carried = link(post, "retweet", _tweet(child(status, "retweeted_status")))
    carried += link(post, "quote", _tweet(child(status, "quoted_status")))
    yield post
    yield from carried


def _read(record: Json) -> Iterator[Post]:
    for status in children(record, "statuses") if "statuses" in record else [record]:
        yield from _tweet(status)


def _recognises(record: Json) -> bool:
    has_text = "text" in record or "full_text" in record
    return "statuses" in record or (has_text and "created_at" in record and type(record.get("user")) is dict)


API_V1 = JsonFormat("API v1.1", _recognises, _read, FIELDS)
