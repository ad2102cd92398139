// Delete the links to some accounts' own pages.
// :param {handles: ["jack"]}
MATCH (link:Link) WHERE link.domain IN ["twitter.com", "mobile.twitter.com", "x.com", "bsky.app"]
  AND any(part IN split(toLower(link.url), ["/", "?"]) WHERE part IN $handles)
DETACH DELETE link
