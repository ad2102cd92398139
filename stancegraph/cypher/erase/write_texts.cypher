// Replace the text of posts, or the profiles of users.
// :param {rows: [{node: 1, changes: {text: "[erased] hello"}}]}
UNWIND $rows AS row
MATCH (node) WHERE id(node) = row.node
SET node += row.changes
