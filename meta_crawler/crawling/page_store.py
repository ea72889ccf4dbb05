"""The `state` folder: the answers of the latest crawl, in SQLite.

A resumed crawl starts again from the top and finds in here what it had already fetched, so there
is no queue to keep in step. The next crawl finds the validators for its conditional requests.
"""

import sqlite3
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import orjson

from meta_crawler.errors import OutputError
from meta_crawler.net.headers import Headers
from meta_crawler.records.types import timestamp

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

FORMAT_VERSION = 1

_TABLES = f"""
BEGIN;
CREATE TABLE crawls (purpose TEXT PRIMARY KEY, crawled_at TEXT NOT NULL, finished INTEGER NOT NULL);
CREATE TABLE answers (
    purpose TEXT, url TEXT, crawled_at TEXT NOT NULL, status INTEGER NOT NULL,
    headers BLOB NOT NULL, body BLOB NOT NULL, PRIMARY KEY (purpose, url)
);
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""


class Answer(NamedTuple):
    crawled_at: str
    status: int
    headers: Headers
    body: bytes


class PageStore:
    """`purpose` tells apart the different crawls that may use one folder. Raises OutputError."""

    def __init__(self, folder: Path, purpose: str) -> None:
        self._folder, self._job_key = folder, purpose
        with self._reporting():
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._db = sqlite3.connect(folder / "state.sqlite", timeout=0, isolation_level=None)
            # The lock lasts until the process ends, however it ends.
            self._db.execute("PRAGMA locking_mode = EXCLUSIVE")
            self._db.execute("PRAGMA journal_mode = WAL")
            self._db.execute("PRAGMA synchronous = NORMAL")
            self._check_format()
            unfinished = self._db.execute(
                "SELECT crawled_at FROM crawls WHERE purpose = ? AND NOT finished", (purpose,)
            ).fetchone()
            self.is_resumed = bool(unfinished)
            self.crawled_at: str = unfinished[0] if unfinished else timestamp()
            self._db.execute("REPLACE INTO crawls VALUES (?, ?, 0)", (purpose, self.crawled_at))

    def get(self, url: str) -> Answer | None:
        with self._reporting():
            row = self._db.execute(
                "SELECT crawled_at, status, headers, body FROM answers "
                "WHERE purpose = ? AND url = ?",
                (self._job_key, url),
            ).fetchone()
            return row and Answer(
                row[0], row[1], Headers.from_plain(orjson.loads(row[2])), zstd.decompress(row[3])
            )

    def put(self, url: str, status: int, headers: Headers, body: bytes) -> None:
        packed = orjson.dumps(headers.to_plain()), zstd.compress(body, level=1)
        with self._reporting():
            self._db.execute(
                "REPLACE INTO answers VALUES (?, ?, ?, ?, ?, ?)",
                (self._job_key, url, self.crawled_at, status, *packed),
            )

    def confirm(self, url: str, headers: Headers) -> None:
        """The stored answer holds for this crawl too."""
        with self._reporting():
            self._db.execute(
                "UPDATE answers SET crawled_at = ?, headers = ? WHERE purpose = ? AND url = ?",
                (self.crawled_at, orjson.dumps(headers.to_plain()), self._job_key, url),
            )

    def finish(self, forget_unseen: bool) -> None:
        with self._reporting():
            self._db.execute("UPDATE crawls SET finished = 1 WHERE purpose = ?", (self._job_key,))
            if forget_unseen:
                self._db.execute(
                    "DELETE FROM answers WHERE purpose = ? AND crawled_at != ?",
                    (self._job_key, self.crawled_at),
                )

    def close(self) -> None:
        self._db.close()

    def _check_format(self) -> None:
        (version,) = self._db.execute("PRAGMA user_version").fetchone()
        if version == 0:
            self._db.executescript(_TABLES)
        elif version != FORMAT_VERSION:
            raise OutputError(f"state {self._folder} is from a later release: upgrade meta_crawler")

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError, zstd.ZstdError) as error:
            if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
                raise OutputError(f"state {self._folder} is in use by another crawl") from None
            cause = getattr(error, "strerror", None) or error
            raise OutputError(f"state {self._folder} cannot be used: {cause}") from None
