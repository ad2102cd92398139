// Store posts' sentiment, from -1 to 1.
// :param {rows: [{tweet: 1, sentiment: -0.4}]}
UNWIND $rows AS row
MATCH (tweet) WHERE id(tweet) = row.tweet
SET tweet.sentiment = row.sentiment
