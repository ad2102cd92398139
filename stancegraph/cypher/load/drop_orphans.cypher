// Delete the hashtags and links that only a replaced copy of a post had.
MATCH (orphan:Hashtag|Link) WHERE NOT EXISTS { (orphan)--() }
CALL (orphan) { DELETE orphan } IN TRANSACTIONS OF 20000 ROWS
