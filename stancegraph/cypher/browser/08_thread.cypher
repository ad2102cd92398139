// A thread, with its authors. Set `post` to the id of its first post; "" takes the post with most replies.
// :param {post: ""}
MATCH (:Tweet)-[:REPLY_TO]->(first:Tweet) WHERE $post IN ["", first.id]
WITH first, count(*) AS replies ORDER BY replies DESC LIMIT 1
MATCH thread = (:User)-[:POSTS]->(:Tweet)-[:REPLY_TO*0..]->(first)
RETURN thread LIMIT 200
