// One row for each hashtag or user that a post of some users points at.
// :param {nodes: [1]}
UNWIND $nodes AS node
MATCH (user)-[:POSTS]->(tweet)-[act:TAGS|MENTIONS|RETWEETS|QUOTES|REPLY_TO]->(end:Hashtag|User|Tweet)
WHERE id(user) = node
RETURN user.id AS user, tweet.promoted AS promoted, type(act) AS type,
       CASE type(act)
         WHEN "TAGS" THEN end.name
         WHEN "MENTIONS" THEN end.id
         ELSE [(author)-[:POSTS]->(end) | author.id][0]
       END AS object
