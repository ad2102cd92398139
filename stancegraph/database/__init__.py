"""Find Java, fetch and run Neo4j, and talk to it."""
