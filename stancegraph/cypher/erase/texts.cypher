// The posts and profiles that may spell any of some handles, other than some users' own profiles.
// :param {ids: ["12"], handles: ["jack"]}
MATCH (node:Tweet|User)
WITH node, toLower(coalesce(
  node.text, coalesce(node.name, "") + " " + coalesce(node.description, "") + " " + coalesce(node.location, "")
)) AS words
WHERE any(handle IN $handles WHERE words CONTAINS handle) AND NOT (node:User AND node.id IN $ids)
RETURN id(node) AS node, node.text AS text, node.name AS name, node.description AS description, node.location AS location
