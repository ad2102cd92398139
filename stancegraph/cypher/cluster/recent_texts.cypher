// The texts of some users' latest posts. A retweet has the text of its original, where that is known.
// :param {nodes: [1], most: 200}
UNWIND $nodes AS node
MATCH (user) WHERE id(user) = node
CALL (user) {
  MATCH (user)-[:POSTS]->(tweet) WHERE tweet.promoted IS NULL
  RETURN tweet ORDER BY tweet.created_at DESC, tweet.id LIMIT $most
}
WITH node, coalesce([(tweet)-[:RETWEETS]->(original) | original.text][0], tweet.text) AS text
WHERE text <> ""
RETURN DISTINCT node, text
