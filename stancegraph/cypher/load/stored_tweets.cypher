// What is stored of some posts, to weigh against new copies of them.
// :param {ids: ["20"]}
UNWIND $ids AS id
MATCH (tweet:Tweet {id: id})
RETURN id, tweet.origin AS origin, tweet.fullness AS fullness, tweet.likes AS likes, tweet.lang AS lang,
       tweet.created_at.epochSeconds * 1000000 + tweet.created_at.microsecond AS created_at,
       tweet.conversation_id AS conversation_id,
       CASE WHEN tweet.origin <> "stub" THEN tweet.promoted IS NOT NULL END AS promoted
