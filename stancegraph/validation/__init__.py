"""Is it right? The labels against people's, and against other models'."""
