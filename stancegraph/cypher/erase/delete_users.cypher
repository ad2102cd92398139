// Delete some users, with all their relationships and results.
// :param {ids: ["12"]}
MATCH (user:User) WHERE user.id IN $ids
DETACH DELETE user
