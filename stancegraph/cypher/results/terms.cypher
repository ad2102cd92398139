// The weights that a training run's content model gave to words and hashtags.
// :param {id: "a-run"}
MATCH (run:Run {id: $id})
RETURN coalesce(run.terms, []) AS terms, coalesce(run.weights, []) AS weights
