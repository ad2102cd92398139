"""One small scene, written as each format would write it.

Ann (10) wrote post 100. Bob (20) retweets it as 200. Cat (30) quotes it as 300 and replies to it as 400.
"""

import json

WHOLE = "Trees & shade for the old town, says @dan, and the rest is long #GreenTown https://t.co/abc"
ESCAPED = WHOLE.replace("&", "&amp;")
CUT = "RT @ann: Trees &amp; shade for the old #Gre…"
URL = "https://www.news.example/trees"
NAMES = {"10": "ann", "20": "bob", "30": "cat", "40": "dan"}
ISO, V1_TIME, EPOCH = "2021-03-04T05:06:07.000Z", "Thu Mar 04 05:06:07 +0000 2021", "1614834367"
SCENE = [("100", "10", ESCAPED), ("200", "20", CUT), ("300", "30", "Not so"), ("400", "30", "@ann Why")]


def api_v1():
    def status(post, user, text):
        author = {"id_str": user, "screen_name": NAMES[user]}
        return {"id": float(post), "id_str": post, "created_at": V1_TIME, "text": text, "user": author}

    original, retweet, quote, reply = (status(*row) for row in SCENE)
    entities = {"user_mentions": [{"id_str": "40", "screen_name": "dan"}], "urls": [{"expanded_url": URL}]}
    original |= {"text": "Trees…", "extended_tweet": {"full_text": ESCAPED, "entities": entities}}
    return [
        {"limit": {"track": 3}},
        retweet | {"retweeted_status": original},
        quote | {"quoted_status_id_str": "100", "quoted_status": original},
        reply | {"in_reply_to_status_id_str": "100", "in_reply_to_user_id_str": "10"},
    ]


def api_v2():
    original, *others = ({"id": post, "author_id": user, "text": text, "created_at": ISO} for post, user, text in SCENE)
    original["entities"] = {"mentions": [{"id": "40", "username": "dan"}], "urls": [{"expanded_url": URL}]}
    for tweet, kind in zip(others, ("retweeted", "quoted", "replied_to"), strict=True):
        tweet["referenced_tweets"] = [{"type": kind, "id": "100"}]
    users = [{"id": user, "username": name} for user, name in NAMES.items()]
    return [{"data": others, "includes": {"tweets": [original], "users": users}}]


def api_v2_stream():
    page = api_v2()[0]
    return [{"data": tweet, "includes": page["includes"]} for tweet in page["data"]]


def api_v2_flat():
    page = api_v2()[0]
    for tweet in [*page["includes"]["tweets"], *page["data"]]:
        tweet["author"] = {"id": tweet["author_id"], "username": NAMES[tweet["author_id"]]}
        for reference in tweet.get("referenced_tweets", []):
            reference |= page["includes"]["tweets"][0]
    return page["data"]


def _graphql_results():
    def result(post, user, text):
        author = {"user_results": {"result": {"core": {"screen_name": NAMES[user]}}}}
        return {
            "rest_id": post,
            "core": author,
            "legacy": {"user_id_str": user, "full_text": text, "created_at": V1_TIME},
        }

    original, retweet, quote, reply = (result(*row) for row in SCENE)
    entities = api_v1()[1]["retweeted_status"]["extended_tweet"]["entities"]
    original["legacy"]["full_text"] = "Trees…"
    original["note_tweet"] = {"note_tweet_results": {"result": {"text": WHOLE, "entity_set": entities}}}
    retweet["legacy"]["retweeted_status_result"] = {
        "result": {"__typename": "TweetWithVisibilityResults", "tweet": original}
    }
    quote["quoted_status_result"] = {"result": original}
    reply["legacy"] |= {"in_reply_to_status_id_str": "100", "in_reply_to_user_id_str": "10"}
    return [retweet, quote, reply]


def zeeschuimer():
    return [{"id": row, "source_platform": "twitter.com", "data": data} for row, data in enumerate(_graphql_results())]


def graphql():
    return [{"data": {"entries": [{"content": {"tweet_results": {"result": data}}} for data in _graphql_results()]}}]


def snscrape():
    def tweet(post, user, text):
        author = {"id": int(user), "username": NAMES[user]}
        return {
            "_type": "snscrape.modules.twitter.Tweet",
            "id": int(post),
            "date": ISO,
            "rawContent": text,
            "user": author,
        }

    original, retweet, quote, reply = (tweet(*row) for row in SCENE)
    original |= {"mentionedUsers": [{"id": 40, "username": "dan"}], "links": [{"url": URL}]}
    return [
        retweet | {"retweetedTweet": original},
        quote | {"quotedTweet": original},
        reply | {"inReplyToTweetId": 100, "inReplyToUser": original["user"], "mentionedUsers": [original["user"]]},
    ]


def twscrape():
    return [tweet | {"id_str": str(tweet["id"])} for tweet in snscrape()]


def _uri(post, user):
    return f"at://{user}/app.bsky.feed.post/{post}"


def _bluesky_records():
    features = [{"did": "40"}, {"tag": "GreenTown"}, {"uri": URL}]
    original = {"uri": _uri("100", "10")}
    fields = [
        {"text": WHOLE, "facets": [{"features": [feature]} for feature in features]},
        {"subject": original},
        {"text": "Not so", "embed": {"record": {"record": original}}},
        {"text": "Why", "reply": {"root": original, "parent": original}},
    ]
    return [(post, user, {"createdAt": ISO} | more) for (post, user, _), more in zip(SCENE, fields, strict=True)]


def jetstream():
    def event(post, user, record):
        collection = f"app.bsky.feed.{'repost' if 'subject' in record else 'post'}"
        return {"did": user, "time_us": 1, "commit": {"collection": collection, "rkey": post, "record": record}}

    return [{"did": "10", "time_us": 1, "kind": "identity"}, *(event(*row) for row in _bluesky_records())]


def bluesky_feed():
    original, _, quote, reply = (
        {"uri": _uri(post, user), "author": {"did": user, "handle": NAMES[user]}, "record": record}
        for post, user, record in _bluesky_records()
    )
    repost = {"by": {"did": "20", "handle": "bob"}, "indexedAt": ISO}
    return [
        {
            "feed": [
                {"post": original, "reason": repost},
                {"post": quote},
                {"post": reply, "reply": {"parent": original}},
            ]
        }
    ]


def _rows(columns, *extras, time=ISO, texts=(ESCAPED, CUT, "Not so", "@ann Why")):
    """`columns` names the id, author id, handle, text and time. Each extra adds to one post of the scene."""
    return [
        dict(zip(columns.split(), (post, user, NAMES[user], text, time), strict=True)) | extra
        for (post, user, _), text, extra in zip(SCENE, texts, extras, strict=True)
    ]


def twarc_csv():
    urls = {"entities.urls": json.dumps([URL])}
    return _rows(
        "id author_id author.username text created_at",
        urls,
        urls | {"referenced_tweets.retweeted.id": "100", "retweeted_user_id": "10", "retweeted_username": "ann"},
        {"referenced_tweets.quoted.id": "100"},
        {"referenced_tweets.replied_to.id": "100", "in_reply_to_user_id": "10"},
        texts=(ESCAPED, ESCAPED, "Not so", "@ann Why"),
    )


def fourcat():
    return _rows(
        "id author_id author body unix_timestamp",
        {"thread_id": "100", "urls": f"{URL},{URL}"},
        {"is_retweet": "yes", "retweeted_user": "ann"},
        {"quote_tweet_id": "100", "quote_author": "ann", "quote_body": "Trees…"},
        {"replied_author": "ann"},
        time=EPOCH,
    )


def twint():
    listed = "[{'user_id': '30', 'username': 'cat'}, {'user_id': '10', 'username': 'ann'}]"
    return _rows(
        "id user_id username tweet created_at",
        {"urls": repr([URL]), "conversation_id": "100"},
        {"retweet": "True", "retweet_id": "100", "user_rt_id": "10"},
        {"quote_url": "https://twitter.com/ann/status/100", "reply_to": listed, "conversation_id": "300"},
        {"reply_to": listed, "conversation_id": "100"},
        time=f"{EPOCH}000",
        texts=(WHOLE, CUT, "Not so", "@ann Why"),
    )


def rtweet():
    rows = _rows(
        "status_id user_id screen_name text created_at",
        {"urls_expanded_url": URL, "retweet_status_id": "NA", "retweet_text": "NA"},
        {"is_retweet": "TRUE", "retweet_status_id": "x100", "retweet_user_id": "x10", "retweet_screen_name": "ann"}
        | {"retweet_text": ESCAPED},
        {"quoted_status_id": "x100", "quoted_user_id": "x10", "quoted_text": "Trees…"},
        {"reply_to_status_id": "x100", "reply_to_user_id": "x10"},
    )
    return [row | {"status_id": f"x{row['status_id']}", "user_id": f"x{row['user_id']}"} for row in rows]


def academictwitter_tidy():
    source = {"sourcetweet_id": "100", "sourcetweet_author_id": "10", "sourcetweet_text": ESCAPED}
    return _rows(
        "tweet_id author_id user_username text created_at",
        {"sourcetweet_type": "NA"},
        source | {"sourcetweet_type": "retweeted"},
        source | {"sourcetweet_type": "quoted"},
        {"in_reply_to_user_id": "10"},
    )


def tags():
    return _rows(
        "id_str from_user_id_str from_user text created_at",
        {"entities_str": json.dumps(api_v1()[1]["retweeted_status"]["extended_tweet"]["entities"])},
        {"entities_str": json.dumps({"user_mentions": [{"id_str": "10", "screen_name": "ann"}]})},
        {"entities_str": "{damaged"},
        {"in_reply_to_status_id_str": "100", "in_reply_to_user_id_str": "10", "in_reply_to_screen_name": "ann"},
        time=V1_TIME,
    )


def tcat():
    return _rows(
        "id from_user_id from_user_name text time",
        {"filter_level": "low", "urls_expanded": f"{URL}; {URL}"},
        {},
        {"quoted_status_id": "100"},
        {"in_reply_to_status_id": "100", "to_user_name": "ann"},
        time=EPOCH,
        texts=(WHOLE, CUT, "Not so", "@ann Why"),
    )


def twitwi():
    return _rows(
        "id user_id user_screen_name text timestamp_utc",
        {"links": f"{URL}|{URL}"},
        {"retweeted_id": "100", "retweeted_user_id": "10", "retweeted_user": "ann"},
        {"quoted_id": "100", "quoted_user_id": "10"},
        {"to_tweetid": "100", "to_userid": "10"},
        time=f"{EPOCH}.0",
    )


def info_ops():
    return _rows(
        "tweetid userid user_screen_name tweet_text tweet_time",
        {"user_display_name": "Ann", "urls": repr([URL]), "user_mentions": "['40']"},
        {"is_retweet": "True", "retweet_tweetid": "1.0e+17", "user_mentions": "[10]"},
        {"quoted_tweet_tweetid": "100"},
        {"in_reply_to_tweetid": "100", "in_reply_to_userid": "10", "user_mentions": "['10']"},
        time="2021-03-04 05:06:07",
    )


JSON = {
    api_v1: "API v1.1",
    api_v2: "API v2",
    api_v2_stream: "API v2",
    api_v2_flat: "API v2",
    zeeschuimer: "Zeeschuimer",
    graphql: "GraphQL",
    snscrape: "snscrape",
    twscrape: "twscrape",
    jetstream: "Bluesky Jetstream",
    bluesky_feed: "Bluesky",
}
TABLES = {
    twarc_csv: "twarc-csv",
    fourcat: "4CAT",
    twint: "twint",
    rtweet: "rtweet",
    tags: "TAGS",
    tcat: "TCAT",
    academictwitter_tidy: "academictwitteR",
    twitwi: "twitwi",
    info_ops: "information operations",
}


def as_lines(records):
    return "".join(f"{json.dumps(record)}\n" for record in records)
