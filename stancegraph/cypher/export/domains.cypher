// How often some users link to each website.
// :param {nodes: [1]}
UNWIND $nodes AS node
MATCH (user)-[:POSTS]->(tweet)-[:CONTAINS]->(link:Link)
WHERE id(user) = node AND tweet.promoted IS NULL AND NOT link.domain IN ["twitter.com", "x.com", "mobile.twitter.com"]
RETURN node, link.domain AS item, count(*) AS count
