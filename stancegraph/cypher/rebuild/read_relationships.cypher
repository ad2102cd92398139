// The relationships in a range of internal ids, with their properties as in read_nodes.cypher.
// :param {first: 0, last: 9999}
UNWIND range($first, $last) AS number
MATCH ()-[item]->() WHERE id(item) = number
WITH collect(item) AS items
RETURN [item IN items | id(item)] AS ids, [item IN items | type(item)] AS types,
       [item IN items | id(startNode(item))] AS starts, [item IN items | id(endNode(item))] AS ends, COLLECT {
  UNWIND items AS item UNWIND keys(item) AS key
  WITH id(item) AS id, key, item[key] AS value
  WITH key, valueType(value) AS type, collect(id) AS ids,
       collect(CASE WHEN value IS :: ZONED DATETIME | DATE THEN toString(value) ELSE value END) AS values
  RETURN [key, type, ids, values]
} AS properties
