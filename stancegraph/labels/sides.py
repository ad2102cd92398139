"""Side names, which people type in any letter case."""

from collections.abc import Iterable

from stancegraph.text import normalise_side, plain_side


class Sides:
    """Keeps the first spelling of each side."""

    def __init__(self, names: Iterable[str] = ()) -> None:
        self._by_key: dict[str, str] = {}
        for name in names:
            self.add(name)

    def add(self, name: str) -> str:
        return self._by_key.setdefault(normalise_side(name), plain_side(name))

    def find(self, name: str) -> str | None:
        return self._by_key.get(normalise_side(name))

    @property
    def names(self) -> list[str]:
        return sorted(self._by_key.values())
