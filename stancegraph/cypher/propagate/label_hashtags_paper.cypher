// Users to hashtags, as in Melton et al. A hashtag's score for a side is the share of that side's users
// who use it, less the share of all the others who do. It takes the side for which its z-score is highest,
// if that is at least 1 and has no equal. Returns the hashtags whose label changed.
// :param {sides: ["anti", "pro"], sizes: [10, 12], round: 1}
MATCH (tag:Hashtag) WHERE tag.users_by_side IS NOT NULL
// Most hashtags have the same few tallies, so each tally is scored once.
WITH tag.users_by_side AS users, collect(tag) AS tags
WITH users, tags, reduce(total = 0, n IN users | total + n) AS used,
     reduce(total = 0, n IN $sizes | total + n) AS labelled
UNWIND range(0, size($sides) - 1) AS side
WITH side, users, tags, CASE used WHEN 0 THEN 0 ELSE size(tags) END AS weight,
     CASE users[side] WHEN 0 THEN 0.0 ELSE 1.0 * users[side] / $sizes[side] END
     - CASE used WHEN users[side] THEN 0.0 ELSE 1.0 * (used - users[side]) / (labelled - $sizes[side]) END AS score
WITH side, collect({users: users, tags: tags, weight: weight, score: score}) AS tallies,
     sum(weight) AS n, sum(weight * score) AS total
WITH side, tallies, n, CASE WHEN n > 0 THEN total / n END AS mean
WITH side, tallies, mean, CASE WHEN n > 1
  THEN sqrt(reduce(squares = 0.0, t IN tallies | squares + t.weight * (t.score - mean) ^ 2) / (n - 1))
END AS deviation
UNWIND tallies AS tally
// Rounding keeps floating point from deciding a tie.
WITH side, tally,
     CASE WHEN tally.weight > 0 AND deviation > 1e-12 THEN round((tally.score - mean) / deviation, 9) ELSE 0.0 END AS z
ORDER BY z DESC
WITH tally.users AS users, collect(tally)[0].tags AS tags, collect(side)[0] AS side, collect(z) AS z
WITH users, tags, z[0] AS z, CASE WHEN z[0] >= 1 AND z[0] > z[1] THEN $sides[side] END AS now
UNWIND tags AS tag
WITH tag, users, z, now, tag.stance AS was
WHERE coalesce(was, now) IS NOT NULL AND tag.seed IS NULL AND tag.blocked IS NULL
SET tag.score = CASE WHEN now IS NOT NULL THEN z END
WITH * WHERE coalesce(was, "") <> coalesce(now, "")
SET tag.stance = now, tag.round = CASE WHEN now IS NOT NULL THEN $round END,
    tag.joined_with = CASE WHEN now IS NOT NULL THEN users END
RETURN tag.name AS hashtag, now AS stance
