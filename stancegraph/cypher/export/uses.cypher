// How many of each user's posts carry each hashtag.
// :param {nodes: [1]}
UNWIND $nodes AS node
MATCH (user)-[use:USES]->(tag) WHERE id(user) = node AND use.count IS NOT NULL
RETURN node, tag.name AS item, use.count AS count
