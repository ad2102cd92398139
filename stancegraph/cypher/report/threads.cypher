// The collected posts of the largest conversations. Where a post names none, its chain of replies leads to the first post.
// :param {most: 20}
MATCH (reply:Tweet)
WHERE (reply.conversation_id <> reply.id OR EXISTS { (reply)-[:REPLY_TO]->() })
  AND reply.origin = "collected" AND reply.created_at IS NOT NULL AND NOT EXISTS { (reply)-[:RETWEETS]->() }
WITH reply, CASE WHEN reply.conversation_id IS NOT NULL THEN reply.conversation_id ELSE COLLECT {
  MATCH (reply)-[:REPLY_TO*]->(first) WHERE NOT EXISTS { (first)-[:REPLY_TO]->() }
  RETURN coalesce(first.conversation_id, first.id)
}[0] END AS conversation
// Replies to an unknown post of one user share a stub, but not a conversation.
WHERE NOT conversation STARTS WITH "stub:"
WITH conversation, collect(reply) AS replies ORDER BY size(replies) DESC, conversation LIMIT $most
OPTIONAL MATCH (first:Tweet {id: conversation, origin: "collected"}) WHERE first.created_at IS NOT NULL AND NOT first IN replies
UNWIND replies + [post IN [first] WHERE post IS NOT NULL] AS post
RETURN id(replies[0]) AS thread, [(author)-[:POSTS]->(post) | id(author)][0] AS node,
       post.created_at.epochSeconds AS time, post.id = conversation AS is_first
