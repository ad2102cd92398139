// What to call some users: their handle, or else their id.
// :param {ids: ["12"]}
MATCH (user:User) WHERE user.id IN $ids
RETURN user.id AS id, coalesce(user.screen_name, user.id) AS name
