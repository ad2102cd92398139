// Forget the last propagation's users.
MATCH (user:User) WHERE user.heuristic_stance IS NOT NULL OR user.seed_stance IS NOT NULL
CALL (user) { REMOVE user.heuristic_stance, user.seed_stance } IN 2 CONCURRENT TRANSACTIONS OF 5000 ROWS
