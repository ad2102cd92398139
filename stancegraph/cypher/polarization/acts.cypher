// Whom some users addressed on which day since 1970. The kind is an index into $types.
// :param {nodes: [1], types: ["RETWEETS", "MENTIONS"], by_post: false}
UNWIND $nodes AS node
MATCH (user)-[:POSTS]->(tweet)-[act:MENTIONS|RETWEETS|QUOTES|REPLY_TO]->(end)
WHERE id(user) = node AND type(act) IN $types AND tweet.promoted IS NULL
  AND (NOT $by_post OR (tweet.text IS NOT NULL AND NOT EXISTS { (tweet)-[:RETWEETS]->() }))
WITH node, tweet, type(act) AS type,
     CASE type(act) WHEN "MENTIONS" THEN id(end) ELSE [(author)-[:POSTS]->(end) | id(author)][0] END AS other
WHERE other <> node
RETURN DISTINCT node, other, [index IN range(0, size($types) - 1) WHERE $types[index] = type][0] AS kind,
       CASE tweet.origin WHEN "collected" THEN tweet.created_at.epochSeconds / 86400 END AS day,
       CASE WHEN $by_post THEN id(tweet) END AS post
