"""py2neo classes for the graph, for users' own scripts. py2neo is end-of-life, so nothing else uses it."""

from stancegraph.errors import missing_extra

try:
    from py2neo.ogm import Model, Property, RelatedFrom, RelatedTo
except ImportError as error:
    raise missing_extra("py2neo") from error


class Hashtag(Model):
    __primarykey__ = "name"

    name, stance, score, seed = Property(), Property(), Property(), Property()

    tweets = RelatedFrom("Tweet", "TAGS")
    users = RelatedFrom("User", "USES")


class Link(Model):
    __primarykey__ = "url"

    url, domain = Property(), Property()

    tweets = RelatedFrom("Tweet", "CONTAINS")


class Tweet(Model):
    __primarykey__ = "id"

    id, origin, text, created_at = Property(), Property(), Property(), Property()
    lang, likes, conversation_id, sentiment = Property(), Property(), Property(), Property()

    author = RelatedFrom("User", "POSTS")
    hashtags = RelatedTo("Hashtag", "TAGS")
    mentions = RelatedTo("User", "MENTIONS")
    links = RelatedTo("Link", "CONTAINS")
    retweets = RelatedTo("Tweet", "RETWEETS")
    quotes = RelatedTo("Tweet", "QUOTES")
    reply_to = RelatedTo("Tweet", "REPLY_TO")


class User(Model):
    __primarykey__ = "id"

    id, screen_name, name, description, location = Property(), Property(), Property(), Property(), Property()
    posts, stance, leaning, confidence = Property(), Property(), Property(), Property()
    heuristic_stance, gold_stance, cluster, influence = Property(), Property(), Property(), Property()

    tweets = RelatedTo("Tweet", "POSTS")
    hashtags = RelatedTo("Hashtag", "USES")
    interacts = RelatedTo("User", "INTERACTS")
