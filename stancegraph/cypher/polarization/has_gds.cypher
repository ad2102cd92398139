// Whether this server has the Graph Data Science library.
SHOW PROCEDURES YIELD name WHERE name = "gds.pageRank.write"
RETURN count(*) > 0 AS installed
