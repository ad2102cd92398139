// How often some users posted each text. A retweet counts as the post that it repeats.
// :param {nodes: [1]}
UNWIND $nodes AS node
MATCH (user)-[:POSTS]->(tweet) WHERE id(user) = node AND tweet.promoted IS NULL
WITH node, coalesce([(tweet)-[:RETWEETS]->(original) | original][0], tweet) AS post
RETURN node, coalesce(nullIf(post.text, ""), post.id) AS item, count(*) AS count
