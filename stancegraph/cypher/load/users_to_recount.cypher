// The users whose USES, INTERACTS and `posts` a load has left out of date.
MATCH (user:Recount)
RETURN id(user) AS node, user.id AS id, COUNT { (user)-[:POSTS]->() } AS posts
