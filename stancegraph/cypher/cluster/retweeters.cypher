// The accounts that retweet some users.
// :param {nodes: [1], excluded: []}
UNWIND $nodes AS node
MATCH (user)<-[acts:INTERACTS]-(other) WHERE id(user) = node AND acts.retweets > 0 AND NOT id(other) IN $excluded
RETURN node, other.id AS item, acts.retweets AS count
