# Sourced by the Neo4j image's entrypoint, whose own NEO4J_AUTH takes no password with a "/".
# Like NEO4J_AUTH, it has an effect only on a new volume.
${neo4j_admin_cmd} dbms set-initial-password -- "${INITIAL_PASSWORD}"
