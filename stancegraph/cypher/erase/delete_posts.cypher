// Delete the posts that posts.cypher finds, and the stubs that only they referred to. Mark the users whose counts change.
// Retweets go first, so that a deletion that is cut short still finds the rest.
// :param {ids: ["12"]}
MATCH (user:User)-[:POSTS]->(:Tweet)<-[retweets:RETWEETS*0..]-(post:Tweet) WHERE user.id IN $ids
WITH post, max(size(retweets)) AS depth ORDER BY depth DESC
CALL (post) {
  CALL (post) { MATCH (post)<-[:QUOTES|REPLY_TO*0..1]-()<-[:POSTS]-(author:User) SET author:Recount }
  WITH post, [(post)-->(stub:Tweet {origin: "stub"}) | stub] AS stubs
  DETACH DELETE post
  WITH stubs UNWIND stubs AS stub
  WITH DISTINCT stub WHERE NOT EXISTS { (stub)<-[:RETWEETS|QUOTES|REPLY_TO]-() }
    AND NOT EXISTS { (user:User)-[:POSTS]->(stub) WHERE user.id IN $ids }  // which have their own turn
  DETACH DELETE stub
} IN TRANSACTIONS OF 20000 ROWS
