"""How much memory Java gets."""

import os
from dataclasses import dataclass
from pathlib import Path

import psutil

from stancegraph.database.files import size_of
from stancegraph.errors import BadInputError

MEGABYTE = 2**20
VARIABLE = "STANCEGRAPH_MEMORY_GB"


@dataclass(frozen=True)
class Memory:
    heap_mb: int
    page_cache_mb: int

    @classmethod
    def sized(cls, data_bytes: int, machine_bytes: int) -> "Memory":
        """Under a third of the machine, since Python trains beside the server.

        The page cache need not hold the store: each user's posts lie together, so the steps read it in order.
        """
        data, machine = data_bytes // MEGABYTE, machine_bytes // MEGABYTE
        return cls(heap_mb=min(1536 + data // 10, machine // 5), page_cache_mb=min(1024 + data, machine // 8))

    @classmethod
    def for_files_in(cls, folder: Path) -> "Memory":
        return cls.sized(size_of(folder), _machine_bytes())


def _machine_bytes() -> int:
    if not (given := os.environ.get(VARIABLE)):
        return psutil.virtual_memory().total
    if not given.replace(".", "", 1).isdecimal() or float(given) < 1:
        raise BadInputError(f'{VARIABLE} cannot be "{given}". Give a number of gigabytes from 1 up, such as 16.')
    return int(float(given) * 2**30)
