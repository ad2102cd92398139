// Who is stored as the author of some posts, and what they wrote.
// :param {ids: ["20"], handle_only: "handle:"}
UNWIND $ids AS id
MATCH (author:User)-[:POSTS]->(tweet:Tweet {id: id}) WHERE tweet.text IS NOT NULL
RETURN id, CASE WHEN NOT author.id STARTS WITH $handle_only THEN author.id END AS author_id,
       author.screen_name AS author_handle, tweet.text AS text
