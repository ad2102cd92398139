// The highest internal id of a node and of a relationship, up to which a scan of the whole database pages.
RETURN COLLECT { MATCH (item) RETURN coalesce(max(id(item)), -1) }[0] AS nodes,
       COLLECT { MATCH ()-[item]->() RETURN coalesce(max(id(item)), -1) }[0] AS relationships
