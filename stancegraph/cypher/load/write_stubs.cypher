// Create the posts that others are about to refer to, so that a load cut short leaves none without an origin.
// :param {rows: [{id: "20"}]}
UNWIND $rows AS row
MERGE (tweet:Tweet {id: row.id})
ON CREATE SET tweet.origin = "stub", tweet.fullness = -1
