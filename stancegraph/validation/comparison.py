"""The results table of `evaluate --compare`, and the forms in which it goes into a paper."""

import csv
import io
import re
from dataclasses import dataclass
from typing import Literal

from stancegraph.presets import check_choice
from stancegraph.text import counted

TableFormat = Literal["text", "csv", "markdown", "latex"]
Against = Literal["gold", "zeroshot", "cross-validation"]

_TITLES: dict[Against, str] = {
    "gold": "Macro scores against the gold labels of {}",
    "zeroshot": "Agreement, not accuracy: macro scores against the zero-shot model's labels of {}",
    "cross-validation": "Agreement, not accuracy: macro scores on the training labels of {}, cross-validated",
}
_LATEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}


@dataclass(frozen=True)
class Compared:
    method: str
    trained_on: str
    users: int
    macro_precision: float
    macro_recall: float
    macro_f1: float
    macro_f1_interval: tuple[float, float]


@dataclass(frozen=True)
class Comparison:
    against: Against
    users: int
    rows: list[Compared]
    format: TableFormat = "text"
    """How `print` lays it out."""

    @property
    def title(self) -> str:
        return _TITLES[self.against].format(counted(self.users, "user"))

    def __str__(self) -> str:
        return self.render(self.format)

    def render(self, format: TableFormat) -> str:
        """CSV keeps the scores whole, from 0 to 1. The others give them in percent, as the papers do."""
        check_choice("format", format, TableFormat)
        return {"text": self._text, "csv": self._csv, "markdown": self._markdown, "latex": self._latex}[format]()

    def _cells(self) -> list[list[str]]:
        """The header and the rows. The first two columns are words, and the rest numbers."""
        return [["method", "trained on", "users", "precision", "recall", "F1", "95% interval"]] + [
            [
                *(" ".join(row.method.split()), row.trained_on, f"{row.users:,}"),
                *(f"{100 * score:.1f}" for score in (row.macro_precision, row.macro_recall, row.macro_f1)),
                "-".join(f"{100 * end:.1f}" for end in row.macro_f1_interval),
            ]
            for row in self.rows
        ]

    def _text(self) -> str:
        cells = self._cells()
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        layout = "  ".join(f"{{:{'<' if place < 2 else '>'}{width}}}" for place, width in enumerate(widths))
        return "\n".join([f"{self.title}.", "", *(layout.format(*line) for line in cells)])

    def _csv(self) -> str:
        writer = csv.writer(out := io.StringIO(), lineterminator="\n")
        writer.writerow(["method", "trained_on", "against", "users", "precision", "recall", "f1", "f1_low", "f1_high"])
        for row in self.rows:
            scores = row.macro_precision, row.macro_recall, row.macro_f1, *row.macro_f1_interval
            writer.writerow([row.method, row.trained_on, self.against, row.users, *scores])
        return out.getvalue().removesuffix("\n")

    def _markdown(self) -> str:
        header, *rows = ([re.sub(r"([\\|*_`<\[])", r"\\\1", cell) for cell in line] for line in self._cells())
        rule = ["---", "---", *["---:"] * (len(header) - 2)]
        return "\n".join([f"{self.title}.", "", *(f"| {' | '.join(line)} |" for line in (header, rule, *rows))])

    def _latex(self) -> str:
        def escaped(text: str) -> str:
            return re.sub(r"[\\~^&%$#_{}]", lambda match: _LATEX.get(match[0], f"\\{match[0]}"), text)

        header, *rows = (" & ".join(map(escaped, line)) + r" \\" for line in self._cells())
        rows = [re.sub(r"-([\d.]+ \\\\)$", r"--\1", row) for row in rows]
        return "\n".join(
            [
                *(r"\begin{table}  % needs \usepackage{booktabs}", r"\centering"),
                rf"\caption{{{self.title}.}}",
                *(r"\begin{tabular}{llrrrrr}", r"\toprule", header, r"\midrule", *rows, r"\bottomrule"),
                *(r"\end{tabular}", r"\end{table}"),
            ]
        )
