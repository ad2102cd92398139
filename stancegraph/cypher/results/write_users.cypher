// Set results on users. A null removes the property.
// :param {rows: [{node: 1, results: {stance: "pro"}}]}
UNWIND $rows AS row
MATCH (user) WHERE id(user) = row.node
SET user += row.results
