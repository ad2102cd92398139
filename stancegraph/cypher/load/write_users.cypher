// Create users, or replace their profiles.
// :param {rows: [{id: "12", screen_name: "jack", handles: ["jack"]}]}
UNWIND $rows AS row
MERGE (user:User {id: row.id})
ON CREATE SET user.posts = 0
SET user += row
