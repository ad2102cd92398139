// Which posts some users retweeted, and who wrote them.
// :param {nodes: [1]}
UNWIND $nodes AS node
MATCH (user)-[:POSTS]->(retweet)-[:RETWEETS]->(original) WHERE id(user) = node AND retweet.promoted IS NULL
WITH node, original, count(*) AS count
RETURN node, original.id AS item, count, [(author)-[:POSTS]->(original) | id(author)][0] AS author
