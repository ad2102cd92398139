// Fold a user who was known only by handle into the user with that handle.
// :param {rows: [{handle_only: "handle:jack", id: "12"}]}
UNWIND $rows AS row
MATCH (double:User {id: row.handle_only}), (user:User {id: row.id})
SET user:Recount, user.gold_stance = coalesce(user.gold_stance, double.gold_stance)
WITH double, user
CALL (double) { MATCH (other:User)-[:INTERACTS]->(double) SET other:Recount }
CALL (double, user) { MATCH (double)-[:POSTS]->(tweet) CREATE (user)-[:POSTS]->(tweet) }
CALL (double, user) { MATCH (tweet)-[:MENTIONS]->(double) MERGE (tweet)-[:MENTIONS]->(user) }
DETACH DELETE double
