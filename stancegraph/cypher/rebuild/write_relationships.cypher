// Create the relationships that the importer's file could not hold, with properties as in write_nodes.cypher.
// :param {rows: [{start: 1, end: 2, type: "KNOWS", properties: [["seen on", "date", "2024-03-05"]]}]}
UNWIND $rows AS row
MATCH (start) WHERE id(start) = row.start
MATCH (end) WHERE id(end) = row.end
CREATE (start)-[item:$(row.type)]->(end)
FOREACH (each IN row.properties |
  SET item[each[0]] = CASE each[1] WHEN "datetime" THEN datetime(each[2]) WHEN "date" THEN date(each[2]) ELSE each[2] END)
