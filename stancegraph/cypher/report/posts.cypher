// The collected posts among some internal ids, each with its author's internal id.
// :param {nodes: [1]}
UNWIND $nodes AS post
MATCH (tweet:Tweet) WHERE id(tweet) = post AND tweet.origin = "collected"
WITH tweet, [(tweet)-[:RETWEETS]->(other) | ["retweet", other.id]] + [(tweet)-[:REPLY_TO]->(other) | ["reply", other.id]]
            + [(tweet)-[:QUOTES]->(other) | ["quote", other.id]] + [["original", null]] AS kinds
RETURN tweet.id AS tweet_id, [(author)-[:POSTS]->(tweet) | id(author)][0] AS node, kinds[0][0] AS kind,
       kinds[0][1] AS refers_to, tweet.text AS text, tweet.created_at.epochSeconds AS created_at, tweet.lang AS lang,
       tweet.likes AS likes, tweet.conversation_id AS conversation_id
