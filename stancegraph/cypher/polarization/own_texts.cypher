// The text of the posts that some users wrote themselves: no retweets and no adverts.
// :param {nodes: [1]}
UNWIND $nodes AS node
MATCH (user)-[:POSTS]->(tweet)
WHERE id(user) = node AND tweet.text IS NOT NULL AND tweet.promoted IS NULL AND NOT EXISTS { (tweet)-[:RETWEETS]->() }
RETURN node, tweet.text AS text
