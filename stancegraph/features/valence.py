"""How strongly an account, a hashtag or a website belongs to one group of users."""

import numpy as np
from numpy.typing import ArrayLike, NDArray


def valence(inside: ArrayLike, outside: ArrayLike) -> NDArray[np.float64]:
    """How exclusively a group uses each element, from -1 (never) to 1 (alone).

    Darwish et al. 2020, equation 1. Both arguments are counts, shape (elements,). An element that nobody uses gets 0.
    """
    p, q = _shares(inside), _shares(outside)
    return np.divide(p - q, p + q, out=np.zeros_like(p), where=p + q > 0)


def _shares(counts: ArrayLike) -> NDArray[np.float64]:
    uses = np.asarray(counts, np.float64)
    return uses / (uses.sum() or 1.0)
