// Replace a run's figures.
// :param {id: "a-run", figures: "{}"}
MATCH (run:Run {id: $id})
SET run.figures = $figures
