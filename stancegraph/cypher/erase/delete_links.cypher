// Delete some links.
// :param {rows: [{url: "https://x.com/jack"}]}
UNWIND $rows AS row
MATCH (link:Link {url: row.url})
DETACH DELETE link
