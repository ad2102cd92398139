// How much the database holds: nodes of any kind besides the study's marker, and collected posts.
RETURN COUNT { () } - COUNT { (:Study) } AS nodes, COUNT { (:Tweet) } AS tweets,
       COLLECT { MATCH (user:User) RETURN sum(user.posts) }[0] AS posts
