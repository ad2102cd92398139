// The version of the Graph Data Science plugin. It fails where there is none, even on AuraDB, which lists the procedures.
RETURN gds.version() AS version
