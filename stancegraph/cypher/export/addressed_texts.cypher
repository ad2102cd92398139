// Some users' posts that address other users, and those users.
// :param {nodes: [1]}
UNWIND $nodes AS node
MATCH (user)-[:POSTS]->(tweet) WHERE id(user) = node AND tweet.text IS NOT NULL AND tweet.promoted IS NULL
WITH node, tweet, [(tweet)-[:MENTIONS]->(other) | id(other)]
                  + [(tweet)-[:RETWEETS|QUOTES|REPLY_TO]->()<-[:POSTS]-(other) | id(other)] AS others
WHERE any(other IN others WHERE other <> node)
RETURN node, id(tweet) AS tweet, tweet.text AS text, others, EXISTS { (tweet)-[:RETWEETS]->() } AS is_retweet
