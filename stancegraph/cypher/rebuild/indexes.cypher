// The statements that create the database's indexes, other than those that a constraint or the importer creates.
SHOW INDEXES YIELD createStatement, owningConstraint, type
WHERE owningConstraint IS NULL AND type <> "LOOKUP"
RETURN createStatement
