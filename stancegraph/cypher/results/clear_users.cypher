// Take some results off every user.
// :param {blank: {stance: null, confidence: null}}
MATCH (user:User) WHERE any(name IN keys(user) WHERE name IN keys($blank))
CALL (user) { SET user += $blank } IN TRANSACTIONS OF 50000 ROWS
