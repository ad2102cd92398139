// Keep with a training run the weights that its content model gave to words and hashtags, side by side.
// :param {id: "a-run", terms: ["hashtag gunreform"], weights: [-0.5, 0.5]}
MATCH (run:Run {id: $id})
CALL () { MATCH (earlier:Run) REMOVE earlier.terms, earlier.weights }
SET run.terms = $terms, run.weights = $weights
