// Set some users' USES, INTERACTS and `posts` after posts were deleted. Relationships that stay keep their other properties.
// :param {rows: [{user: "12", posts: 1, uses: {hello: {count: 1}}, interacts: {}}]}
UNWIND $rows AS row
MATCH (user:User {id: row.user})
SET user.posts = row.posts
REMOVE user:Recount
WITH user, row
MATCH (user)-[counted:USES|INTERACTS]->(end:Hashtag|User)
WITH counted, CASE type(counted) WHEN "USES" THEN row.uses[end.name] ELSE row.interacts[end.id] END AS counts
SET counted += coalesce(counts, {})
WITH counted, counts WHERE counts IS NULL
DELETE counted
