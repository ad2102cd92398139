// How many collected posts some users made in each hour since 1970.
// :param {nodes: [1]}
UNWIND $nodes AS node
MATCH (user)-[:POSTS]->(tweet) WHERE id(user) = node AND tweet.origin = "collected"
WITH tweet.created_at.epochSeconds / 3600 AS hour, count(*) AS posts WHERE hour IS NOT NULL
RETURN hour, posts
