// Whom a user addresses and is addressed by, with those users' results.
// :param {id: "12"}
MATCH (user:User {id: $id})-[acts:INTERACTS]-(other:User)
RETURN startNode(acts) = user AS outgoing, coalesce(other.screen_name, other.id) AS account,
       other.stance AS stance, acts.retweets AS retweets, acts.mentions + acts.replies + acts.quotes AS talk
ORDER BY retweets DESC, talk DESC, account
