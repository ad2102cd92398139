// The stored users that a load names, by id or by any handle that they have had.
// :param {ids: ["12"], handles: ["jack"]}
MATCH (user:User)
WHERE user.id IN $ids OR any(handle IN user.handles WHERE handle IN $handles)
RETURN user.id AS id, user.screen_name AS screen_name, user.name AS name, user.description AS description,
       user.location AS location, user.handles AS handles, user.profile_dates AS profile_dates
