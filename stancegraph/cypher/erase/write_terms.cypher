// Replace a training run's terms.
// :param {id: "a-run", terms: ["hashtag gunreform", ""]}
MATCH (run:Run {id: $id})
SET run.terms = $terms
