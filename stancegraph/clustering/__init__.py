"""Finding the sides with no seeds: active users as vectors, their groups, and what sets each group apart."""
