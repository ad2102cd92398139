// Record that a step has finished, so that its result counts.
// :param {id: "a-run", figures: "{}"}
MATCH (run:Run {id: $id})
SET run.finished = datetime(), run.figures = $figures, run.complete = true, run.current = true
