// The text of the posts, profiles, hashtags and links in a range of internal ids.
// :param {first: 0, last: 9999}
UNWIND range($first, $last) AS number
MATCH (node:Tweet|User|Hashtag|Link) WHERE id(node) = number
UNWIND [node.text, node.name, node.description, node.url] AS text
RETURN collect(toStringOrNull(text)) AS texts
