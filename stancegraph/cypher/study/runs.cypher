// Every run, oldest first. Settings, figures and versions are JSON.
MATCH (run:Run)
RETURN run.id AS id, run.step AS step, run.complete AS complete, run.current AS current,
       run.settings AS settings, run.figures AS figures, run.versions AS versions
ORDER BY run.number
