// Take what lesser copies add to stored posts, such as their likes or that they were collected.
// :param {rows: [{properties: {id: "20", origin: "collected", likes: 3}}]}
UNWIND $rows AS row
MATCH (tweet:Tweet {id: row.properties.id})
SET tweet += row.properties, tweet.created_at = datetime(row.created_at)
WITH tweet
MATCH (author:User)-[:POSTS]->(tweet)
SET author:Recount
