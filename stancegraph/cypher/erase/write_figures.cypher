// Replace a run's figures, and blank the terms of its model that spell some handles.
// :param {id: "a-run", figures: "{}", handles: ["jack"]}
MATCH (run:Run {id: $id})
SET run.figures = $figures,
    run.terms = [term IN run.terms | CASE WHEN split(term, " ")[1] IN $handles THEN "" ELSE term END]
