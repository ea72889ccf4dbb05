"""Replace a user's file whole, with one writer at a time."""

import os
import shutil
import time
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout


class WriterLock:
    """The right to write a file. It is a hidden file beside it, which is removed afterwards."""

    def __init__(self, path: Path) -> None:
        self._path = path.parent / f".{path.name}.lock"
        self._lock = FileLock(self._path, on_acquired=self._check)

    @property
    def is_locked(self) -> bool:
        return self._lock.is_locked

    def take(self) -> bool:
        """False if another process has it."""
        with suppress(Timeout):
            self._lock.acquire(blocking=False)
        return self.is_locked

    def wait(self) -> None:
        while not self.take():
            time.sleep(1)

    def release(self) -> None:
        with suppress(OSError):
            self._path.unlink()
        self._lock.release()

    def _check(self, descriptor: int) -> None:
        """A lock file that its last holder has just removed locks nothing."""
        if not os.fstat(descriptor).st_nlink:
            raise Timeout(str(self._path))


def put_in_place(source: Path, target: Path) -> None:
    with source.open("ab") as file:
        os.fsync(file.fileno())
    if target.exists():
        shutil.copymode(target, source)
    source.replace(target)
