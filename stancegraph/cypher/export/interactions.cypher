// Whom some users retweet, mention, reply to and quote.
// :param {nodes: [1]}
UNWIND $nodes AS node
MATCH (user)-[acts:INTERACTS]->(other) WHERE id(user) = node AND acts.retweets IS NOT NULL
RETURN node, id(other) AS other, acts.retweets AS retweets, acts.mentions AS mentions,
       acts.replies AS replies, acts.quotes AS quotes
