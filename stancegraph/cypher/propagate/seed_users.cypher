// How many users use each of some hashtags, and each hashtag that has a letter outside ASCII.
// :param {names: ["gunreform"]}
MATCH (tag:Hashtag) WHERE tag.name IN $names OR tag.name =~ ".*\\P{ASCII}.*"
RETURN tag.name AS hashtag, COUNT { (tag)<-[:USES]-() } AS users
