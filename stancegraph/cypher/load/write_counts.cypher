// Replace some users' USES, INTERACTS and `posts`.
// :param {rows: [{user: "12", posts: 1, uses: [{object: "hello", count: 1}], interacts: []}]}
UNWIND $rows AS row
MATCH (user:User {id: row.user})
SET user.posts = row.posts
REMOVE user:Recount
WITH user, row
CALL (user) { MATCH (user)-[old:USES|INTERACTS]->(:Hashtag|User) DELETE old }
CALL (user, row) {
  UNWIND row.uses AS use
  MATCH (tag:Hashtag {name: use.object})
  CREATE (user)-[:USES {count: use.count}]->(tag)
}
CALL (user, row) {
  UNWIND row.interacts AS acts
  MATCH (other:User {id: acts.object})
  CREATE (user)-[:INTERACTS {retweets: acts.retweets, mentions: acts.mentions,
                             replies: acts.replies, quotes: acts.quotes}]->(other)
}
