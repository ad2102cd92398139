// Delete some posts, and the stubs that only they referred to.
// :param {rows: [{id: "20"}]}
UNWIND $rows AS row
MATCH (post:Tweet {id: row.id})
WITH post, [(post)-->(stub:Tweet {origin: "stub"}) | stub] AS stubs
DETACH DELETE post
WITH stubs UNWIND stubs AS stub
WITH DISTINCT stub WHERE NOT EXISTS { (stub)<-[:RETWEETS|QUOTES|REPLY_TO]-() }
DETACH DELETE stub
