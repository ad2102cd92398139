// Some users' profiles and results.
// :param {nodes: [1]}
UNWIND $nodes AS node
MATCH (user) WHERE id(user) = node
RETURN node, user.id AS user_id, user.screen_name AS screen_name, user.name AS name,
       user.description AS description, user.location AS location, user.posts AS posts,
       user.handles AS handles, user.stance AS stance, user.leaning AS leaning, user.confidence AS confidence,
       user.heuristic_stance AS heuristic_stance, user.seed_stance AS seed_stance, user.cluster AS cluster,
       user.x AS x, user.y AS y, user.gold_stance AS gold_stance, user.zeroshot_stance AS zeroshot_stance,
       user.influence AS influence, user.excluded AS excluded,
       user.training_stance AS training_stance, user.training_source AS training_source, user.support AS support
