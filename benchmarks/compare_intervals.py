"""How often a corrected share's 95% interval holds the true share, when the classifier is biased. Needs no data."""

import sys
from pathlib import Path

from corpora import print_table

sys.path.insert(0, str(Path(__file__).parents[1]))

from tests.validation.simulation import CLASSIFIERS, coverage

print_table(
    [
        {"classifier": name, "error of its own share": f"{bias:+.3f}"}
        | {f"{size} users": f"{coverage(rates, size, 4000).covered:.1%}" for size in (50, 200, 500)}
        for name, rates in CLASSIFIERS.items()
        for bias in [coverage(rates, 50, 1).naive_error]
    ]
)
