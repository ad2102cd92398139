// Create posts or replace them with fuller copies, and mark the users whose counts that changes.
// :param {rows: [{properties: {id: "20", origin: "collected", text: "#hello"}, author: "12", TAGS: ["hello"]}]}
UNWIND $rows AS row
MERGE (tweet:Tweet {id: row.properties.id})
SET tweet += row.properties, tweet.created_at = datetime(row.created_at)
WITH tweet, row, COLLECT { MATCH (former:User)-[:POSTS]->(tweet) RETURN former }[0] AS former
CALL (tweet, row, former) {
  WITH * WHERE former IS NULL OR former.id <> row.author
  MATCH (tweet)<-[:RETWEETS|QUOTES|REPLY_TO]-()<-[:POSTS]-(referrer:User)
  SET referrer:Recount
}
CALL (tweet, row, former) {
  MATCH (former)-[old:POSTS]->(tweet)
  DELETE old
  WITH * WHERE former.id <> row.author
  SET former:Recount
}
CALL (tweet) { MATCH (tweet)-[old:TAGS|MENTIONS|CONTAINS|RETWEETS|QUOTES|REPLY_TO]->(:Hashtag|User|Link|Tweet) DELETE old }
CALL (tweet, row) {
  MATCH (author:User {id: row.author})
  CREATE (author)-[:POSTS]->(tweet)
  WITH * WHERE row.properties.origin <> "stub"
  SET author:Recount
}
FOREACH (name IN row.TAGS | MERGE (tag:Hashtag {name: name}) CREATE (tweet)-[:TAGS]->(tag))
FOREACH (id IN row.MENTIONS | MERGE (user:User {id: id}) CREATE (tweet)-[:MENTIONS]->(user))
FOREACH (given IN row.CONTAINS |
  MERGE (link:Link {url: given.url}) ON CREATE SET link.domain = given.domain CREATE (tweet)-[:CONTAINS]->(link))
FOREACH (id IN row.RETWEETS | MERGE (other:Tweet {id: id}) CREATE (tweet)-[:RETWEETS]->(other))
FOREACH (id IN row.QUOTES | MERGE (other:Tweet {id: id}) CREATE (tweet)-[:QUOTES]->(other))
FOREACH (id IN row.REPLY_TO | MERGE (other:Tweet {id: id}) CREATE (tweet)-[:REPLY_TO]->(other))
