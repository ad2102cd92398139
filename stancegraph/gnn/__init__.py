"""The user graph in PyTorch Geometric, and the networks that learn on it."""
