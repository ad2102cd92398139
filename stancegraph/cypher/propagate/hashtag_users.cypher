// How many users use each hashtag.
MATCH (tag:Hashtag)
RETURN tag.name AS hashtag, COUNT { (tag)<-[:USES]-() } AS users
