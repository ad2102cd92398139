// Mark the users whose counts will change: those who address the users that are about to go.
// :param {ids: ["12"]}
MATCH (other:User)-[:INTERACTS]->(user:User) WHERE user.id IN $ids
CALL (other) { SET other:Recount } IN TRANSACTIONS OF 20000 ROWS
