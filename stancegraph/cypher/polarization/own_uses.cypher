// How many of the posts that each user wrote themselves carry each hashtag.
// :param {nodes: [1]}
UNWIND $nodes AS node
MATCH (user)-[:POSTS]->(tweet)-[:TAGS]->(tag:Hashtag)
WHERE id(user) = node AND tweet.promoted IS NULL AND NOT EXISTS { (tweet)-[:RETWEETS]->() }
RETURN node, tag.name AS item, count(*) AS count
