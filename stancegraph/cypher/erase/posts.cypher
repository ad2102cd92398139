// Some users' posts, and everyone's retweets of them, which repeat their words.
// :param {ids: ["12"]}
MATCH (user:User)-[:POSTS]->()<-[:RETWEETS*0..1]-(post:Tweet) WHERE user.id IN $ids
RETURN DISTINCT post.id AS id
