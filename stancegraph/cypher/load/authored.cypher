// One row for each post of some users.
// :param {nodes: [1]}
UNWIND $nodes AS node
MATCH (user)-[:POSTS]->(tweet) WHERE id(user) = node
RETURN user.id AS user, tweet.origin AS origin
