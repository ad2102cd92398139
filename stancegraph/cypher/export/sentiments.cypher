// The mean sentiment of the posts in which some users address each other user.
// :param {nodes: [1]}
UNWIND $nodes AS node
MATCH (user)-[acts:INTERACTS]->(other) WHERE id(user) = node AND acts.sentiment IS NOT NULL
RETURN node, id(other) AS other, acts.sentiment AS sentiment
