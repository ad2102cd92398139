// How much the database holds: collected posts, and nodes of any kind besides the study's marker.
RETURN COUNT { () } - COUNT { (:Study) } AS nodes,
       COLLECT { MATCH (user:User) RETURN sum(user.posts) }[0] AS posts
