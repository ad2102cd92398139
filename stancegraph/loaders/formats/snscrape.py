"""snscrape, and twscrape, which copies its layout."""

from collections.abc import Iterator

from stancegraph.loaders.formats.base import (
    Fields,
    Json,
    JsonFormat,
    Post,
    accounts,
    child,
    children,
    items,
    link,
    texts,
)

FIELDS = Fields(
    id="id_str id",
    text="rawContent content",
    created_at="date",
    lang="lang",
    likes="likeCount",
    conversation_id="conversationIdStr conversationId",
    author_id="user.id_str user.id",
    author_handle="user.username username",
    author_name="user.displayname",
    description="user.rawDescription user.description",
    location="user.location",
    reply_id="inReplyToTweetIdStr inReplyToTweetId",
    reply_user_id="inReplyToUser.id_str inReplyToUser.id",
    reply_handle="inReplyToUser.username",
)


def _tweet(tweet: Json) -> Iterator[Post]:
    if not tweet:
        return
    post = FIELDS.read(tweet)
    post["mentions"] = accounts(children(tweet, "mentionedUsers"), "id", "username")
    older_links = [url for url in items(tweet, "outlinks") if type(url) is str]
    post["urls"] = texts(children(tweet, "links"), "url") or older_links
    carried = link(post, "retweet", _tweet(child(tweet, "retweetedTweet")))
    carried += link(post, "quote", _tweet(child(tweet, "quotedTweet")))
    yield post
    yield from carried


def _recognises(record: Json) -> bool:
    untyped = "_type" not in record and "date" in record and ("rawContent" in record or "renderedContent" in record)
    return untyped or record.get("_type") == "snscrape.modules.twitter.Tweet"


TWSCRAPE = JsonFormat("twscrape", lambda record: "id_str" in record and _recognises(record), _tweet, FIELDS)
SNSCRAPE = JsonFormat("snscrape", _recognises, _tweet, FIELDS)
