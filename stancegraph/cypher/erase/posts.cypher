// Some users' posts, and everyone's retweets of them, which repeat their words.
// :param {ids: ["12"]}
MATCH (user:User)-[:POSTS]->(:Tweet)<-[:RETWEETS*0..]-(post:Tweet) WHERE user.id IN $ids
RETURN DISTINCT post.id AS id
