// Some users. The caller picks the properties, so that no others are read.
// :param {nodes: [1]}
UNWIND $nodes AS node
MATCH (user) WHERE id(user) = node
RETURN node, user
