// Move users from one side to another in their hashtags' running tallies.
// `users_by_side` and $shift are in the order of the sides' names.
// :param {nodes: [1], shift: [-1, 1]}
UNWIND $nodes AS node
MATCH (user)-[:USES]->(tag) WHERE id(user) = node
WITH tag, count(*) AS users WHERE tag:Hashtag
WITH tag, users, tag.users_by_side AS before
SET tag.users_by_side = [side IN range(0, size($shift) - 1) | coalesce(before[side], 0) + users * $shift[side]]
