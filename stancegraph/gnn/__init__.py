"""The user graph in PyTorch Geometric, and the networks that learn on it."""

import warnings

# Importing torch-geometric 2.8 sets this off, and our users can do nothing about it.
warnings.filterwarnings("ignore", message="`torch.jit.script` is deprecated")
