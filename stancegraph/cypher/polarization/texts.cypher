// The text of some posts, by their internal ids.
// :param {posts: [1]}
UNWIND $posts AS post
MATCH (tweet) WHERE id(tweet) = post
RETURN post, tweet.text AS text
