// The text of some users' posts, adverts aside.
// :param {nodes: [1]}
UNWIND $nodes AS node
MATCH (user)-[:POSTS]->(tweet) WHERE id(user) = node AND tweet.text IS NOT NULL AND tweet.promoted IS NULL
RETURN node, tweet.text AS text
