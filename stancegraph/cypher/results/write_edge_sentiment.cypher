// Store the mean sentiment of some users' interactions, keyed by the other user's internal id.
// :param {rows: [{node: 1, towards: {`2`: -0.4}}]}
UNWIND $rows AS row
MATCH (user)-[acts:INTERACTS]->(other:User) WHERE id(user) = row.node
SET acts.sentiment = row.towards[toString(id(other))]
