// Forget the last propagation's hashtags.
MATCH (tag:Hashtag) WHERE tag.users_by_side IS NOT NULL OR tag.stance IS NOT NULL OR tag.blocked
CALL (tag) {
  REMOVE tag.users_by_side, tag.stance, tag.score, tag.seed, tag.blocked, tag.round, tag.joined_with
} IN 2 CONCURRENT TRANSACTIONS OF 5000 ROWS
