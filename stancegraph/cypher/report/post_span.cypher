// The lowest and highest internal id of a post, between which the export pages.
MATCH (tweet:Tweet)
RETURN min(id(tweet)) AS first, max(id(tweet)) AS last
