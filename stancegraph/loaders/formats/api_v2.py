"""Twitter API v2: pages and streams with their `includes`, and tweets that twarc has flattened."""

from collections.abc import Iterator

from stancegraph.loaders.formats.base import (
    Fields,
    Json,
    JsonFormat,
    Post,
    accounts,
    child,
    children,
    embedded,
    link,
    scalar,
    texts,
)

FIELDS = Fields(
    id="id",
    text="note_tweet.text text",
    created_at="created_at",
    lang="lang",
    likes="public_metrics.like_count",
    conversation_id="conversation_id",
    author_id="author_id author.id",
    reply_user_id="in_reply_to_user_id",
)
PROFILE = Fields(author_handle="username", author_name="name", description="description", location="location")
KINDS = {"retweeted": "retweet", "quoted": "quote", "replied_to": "reply"}
_OWN_KEYS = {"edit_history_tweet_ids", "public_metrics", "referenced_tweets", "entities", "note_tweet", "__twarc"}


class _Page:
    """Tweets, with the users and tweets that they refer to by id."""

    def __init__(self, includes: Json) -> None:
        self.profiles = {scalar(user.get("id")): PROFILE.read(user) for user in children(includes, "users")}
        self.tweets = {scalar(tweet.get("id")): tweet for tweet in children(includes, "tweets")}
        self.bare = {key: self._alone(tweet) for key, tweet in self.tweets.items()}

    def _alone(self, tweet: Json) -> Post:
        post = FIELDS.read(tweet)
        post |= self.profiles.get(post.get("author_id")) or PROFILE.read(tweet.get("author"))
        replied_to = self.profiles.get(post.get("reply_user_id")) or PROFILE.read(tweet.get("in_reply_to_user"))
        post["reply_handle"] = replied_to.get("author_handle")
        listing = child(tweet, "note_tweet", "entities") or child(tweet, "entities")
        post["mentions"] = accounts(children(listing, "mentions"), "id", "username")
        links = (url for url in children(listing, "urls") if "media_key" not in url)
        post["urls"] = texts(links, "unwound_url", "expanded_url")
        return post

    def posts(self, tweet: Json, post: Post | None = None) -> list[Post]:
        """A tweet's post, then those that were flattened into it."""
        post = post or self._alone(tweet)
        carried = []
        for reference in children(tweet, "referenced_tweets"):
            if kind := KINDS.get(scalar(reference.get("type")) or ""):
                if included := self.bare.get(scalar(reference.get("id"))):
                    link(post, kind, [included])
                else:
                    carried += link(post, kind, self.posts(reference))
        return [post, *carried]


def _collected(record: Json) -> list[Json]:
    if "data" not in record:
        return [record]
    return children(record, "data") or [child(record, "data")]


def _read(record: Json) -> Iterator[Post]:
    page = _Page(child(record, "includes"))
    collected = [post for tweet in _collected(record) for post in page.posts(tweet)]
    yield from collected
    included = (post for key, tweet in page.tweets.items() for post in page.posts(tweet, dict(page.bare[key])))
    yield from embedded(included, max(post.get("created_at", "") for post in collected))


def _recognises(record: Json) -> bool:
    tweets = _collected(record)
    if tweets[0] is record:  # without a key of the API's own, it is a row of a table
        return (
            "id" in record and "text" in record and (bool(child(record, "author")) or not _OWN_KEYS.isdisjoint(record))
        )
    return any("id" in tweet and "text" in tweet for tweet in tweets)


API_V2 = JsonFormat("API v2", _recognises, _read, Fields(**FIELDS.paths, **PROFILE.paths))
