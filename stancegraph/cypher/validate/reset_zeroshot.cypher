// Forget the last zero-shot labels.
MATCH (user:User) WHERE user.zeroshot_posts IS NOT NULL
CALL (user) { REMOVE user.zeroshot_stance, user.zeroshot_posts } IN TRANSACTIONS OF 50000 ROWS
