// One user's evidence: their hashtags and whom they address. Set `user` to an id or a handle; "" takes the most active.
// :param {user: ""}
MATCH (user:User) WHERE $user IN ["", user.id] OR toLower($user) IN user.handles
WITH user ORDER BY user.posts DESC LIMIT 1
CALL (user) {
  OPTIONAL MATCH (user)-[tie:USES]->(other) RETURN tie, other ORDER BY tie.count DESC LIMIT 20
  UNION ALL
  MATCH (user)-[tie:INTERACTS]->(other) RETURN tie, other ORDER BY tie.retweets DESC LIMIT 20
}
RETURN user, tie, other
