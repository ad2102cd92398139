// Which study this database belongs to ($id, if several claim it), and whether it has any of our labels.
// :param {id: "a-study"}
OPTIONAL MATCH (study:Study) WHERE study.format IS NOT NULL
WITH study ORDER BY study.id <> $id LIMIT 1
RETURN study.id AS id, study.format AS format,
       EXISTS { (:User) } OR EXISTS { (:Tweet) } OR EXISTS { (:Hashtag) } OR EXISTS { (:Link) }
       OR EXISTS { (:Run) } OR EXISTS { (:Study) } OR EXISTS { (:Recount) } AS occupied
