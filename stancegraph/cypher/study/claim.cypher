// Mark the database as a study's.
// :param {id: "a-study", format: 1}
MERGE (study:Study {id: $id})
ON CREATE SET study.format = $format
