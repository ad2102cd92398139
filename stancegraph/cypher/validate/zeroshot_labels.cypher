// Those of some users whom the zero-shot model judged. One with no stance is undetermined.
// :param {nodes: [1]}
UNWIND $nodes AS node
MATCH (user) WHERE id(user) = node AND user.zeroshot_posts IS NOT NULL
RETURN node, user.zeroshot_stance AS stance
