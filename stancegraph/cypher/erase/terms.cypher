// The terms that each training run keeps weights for.
MATCH (run:Run) WHERE run.terms IS NOT NULL
RETURN run.id AS id, run.terms AS terms
