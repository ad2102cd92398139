// The hashtags to which propagation gave a side.
MATCH (tag:Hashtag) WHERE tag.stance IS NOT NULL
RETURN id(tag) AS node, tag.stance AS stance
