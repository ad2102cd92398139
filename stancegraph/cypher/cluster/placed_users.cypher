// The users who have a cluster or a place on the map.
MATCH (user:User) WHERE user.cluster IS NOT NULL OR user.x IS NOT NULL
RETURN id(user) AS node, user.id AS id, user.posts AS posts, user.cluster AS cluster
