"""From files to the graph: sources -> formats -> posts -> tables -> Neo4j."""
