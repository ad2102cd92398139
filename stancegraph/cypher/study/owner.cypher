// Which study this database belongs to, and whether it has any of our labels.
OPTIONAL MATCH (study:Study)
WITH study LIMIT 1
RETURN study.id AS id, study.format AS format,
       EXISTS { (:User) } OR EXISTS { (:Tweet) } OR EXISTS { (:Hashtag) } OR EXISTS { (:Link) }
       OR EXISTS { (:Run) } OR EXISTS { (:Study) } OR EXISTS { (:Recount) } AS occupied
