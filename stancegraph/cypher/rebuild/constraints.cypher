// The statements that create the database's constraints.
SHOW CONSTRAINTS YIELD createStatement
