// Set the properties of the nodes that the importer's file could not hold whole. Each is a key, a type and a value.
// :param {rows: [{id: 1, properties: [["seen on", "date", "2024-03-05"]]}]}
UNWIND $rows AS row
MATCH (item) WHERE id(item) = row.id
FOREACH (each IN row.properties |
  SET item[each[0]] = CASE each[1] WHEN "datetime" THEN datetime(each[2]) WHEN "date" THEN date(each[2]) ELSE each[2] END)
