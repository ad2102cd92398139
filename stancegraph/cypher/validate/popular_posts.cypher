// Some users' most popular collected posts, the best first, each with what it retweets and quotes.
// Popularity is a post's likes and its retweets in the graph. Posts with no text come last.
// :param {nodes: [1], most: 20}
UNWIND $nodes AS node
MATCH (user) WHERE id(user) = node
CALL (user) {
  MATCH (user)-[:POSTS]->(tweet {origin: "collected"}) WHERE tweet.promoted IS NULL
  WITH tweet, [(tweet)-[:RETWEETS]->(retweeted) | retweeted][0] AS original,
       coalesce(tweet.likes, 0) + COUNT { (tweet)<-[:RETWEETS]-() } AS popularity
  WITH tweet, original, popularity, coalesce(original.text, tweet.text) AS text
  ORDER BY text IS NULL, popularity DESC, original IS NOT NULL, tweet.id DESC LIMIT $most
  RETURN text, original, coalesce(original, tweet) AS shown
}
WITH node, text, original, [(shown)-[:QUOTES]->(post) | post][0] AS quoted
RETURN node, text, original IS NOT NULL AS is_retweet, quoted.text AS quoted,
       [(author)-[:POSTS]->(original) | author.screen_name][0] AS retweeted_handle,
       [(author)-[:POSTS]->(quoted) | author.screen_name][0] AS quoted_handle
