// Give the seed hashtags their sides, and mark those that may never join one.
// :param {seeds: [{hashtag: "gunreform", stance: "pro"}], blocked: ["covid"]}
CALL () { MATCH (tag:Hashtag) WHERE tag.name IN $blocked SET tag.blocked = true }
UNWIND $seeds AS seed
MATCH (tag:Hashtag {name: seed.hashtag})
SET tag.stance = seed.stance, tag.seed = true, tag.round = 0
