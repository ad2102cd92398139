"""A generated debate of any size, with its true sides."""
