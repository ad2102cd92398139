"""Writing a file whole or not at all, and never over one of the user's."""

import glob
import hashlib
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import xxhash

from stancegraph.errors import StudyError

DRAFT, OUTDATED = ".draft-", ".outdated"


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft that only its owner can read, which takes the file's place when the block ends well."""
    draft = path.with_name(f"{DRAFT}{uuid.uuid4().hex[:8]}-{path.name}")
    draft.touch(mode=0o600)
    try:
        yield draft
        with draft.open("r+b") as written:
            os.fsync(written.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_atomically(path: Path, content: bytes) -> None:
    with replacing(path) as draft:
        draft.write_bytes(content)


def size_of(folder: Path) -> int:
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())


class OwnFiles:
    """The files that a study has written among the user's. No others are replaced, renamed or deleted.

    They are known by their content, so one that has been edited is the user's. Hold the study's write lock.
    """

    def __init__(self, register: Path) -> None:
        self._register = register

    def __contains__(self, path: Path) -> bool:
        return path.is_file() and self._entry(path).exists()

    def within(self, folder: Path) -> list[Path]:
        return [path for path in sorted(folder.glob("*")) if path in self]

    def check(self, *paths: Path) -> None:
        """Fail unless these can be written."""
        if taken := [path for path in paths if path.exists() and path not in self]:
            raise StudyError(
                f"{taken[0]} was edited, or is not this study's, so it was left as it is. Move or rename it first."
            )

    @contextmanager
    def writing(self, path: Path) -> Iterator[Path]:
        """`replacing`. The file's outdated version goes."""
        with replacing(path) as draft:
            yield draft
            self.check(path)
            self._register.mkdir(exist_ok=True)
            self._entry(draft).touch()
        self._clear_away(path)

    def set_aside(self, path: Path) -> None:
        """Rename a file that is about to stop being true."""
        if OUTDATED in path.suffixes or path not in self:
            return
        if (outdated := _outdated(path)).exists() and outdated not in self:
            path.unlink()
        else:
            path.replace(outdated)

    def delete(self, path: Path) -> None:
        """In every version."""
        if path in self:
            path.unlink()
        self._clear_away(path)

    def delete_within(self, folder: Path) -> None:
        """With the drafts of commands that were killed, which may have no finished file beside them."""
        for path in {*self.within(folder), *folder.glob(f"{DRAFT}????????-*")}:
            path.unlink()

    def _clear_away(self, path: Path) -> None:
        """The outdated version, and the drafts of commands that were killed."""
        if _outdated(path) in self:
            _outdated(path).unlink()
        for draft in path.parent.glob(f"{DRAFT}????????-{glob.escape(path.name)}"):
            draft.unlink()

    def _entry(self, path: Path) -> Path:
        with path.open("rb") as file:
            return self._register / hashlib.file_digest(file, xxhash.xxh3_128).hexdigest()


def _outdated(path: Path) -> Path:
    return path.with_suffix(OUTDATED + path.suffix)
