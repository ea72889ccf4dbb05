"""The `state` folder: the latest answer for each URL, in SQLite.

A resumed crawl starts again from the top and finds in here what it had already fetched, so there
is no queue to keep in step. The next crawl finds the validators for its conditional requests.
"""

import sqlite3
import sys
import time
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

FORMAT_VERSION = 2
# After this, what an unfinished crawl fetched no longer tells how the site stands.
RESUMABLE_SECONDS = 12 * 3600
# Some servers' 304s hide a new header. With this, a nightly job sees it within a week.
TRUSTED_SECONDS = 6 * 24 * 3600
CONDITIONS = {"etag": "If-None-Match", "last-modified": "If-Modified-Since"}
# These reach the record, and change while the body and its validators stay the same.
_TELLING_HEADERS = ("x-robots-tag", "link", "content-language", "refresh")

_TABLES = """
CREATE TABLE unfinished (job TEXT PRIMARY KEY, crawled_at TEXT NOT NULL);
CREATE TABLE pages (
    url TEXT, variant TEXT, job TEXT NOT NULL, crawled_at TEXT NOT NULL,
    checked_at REAL NOT NULL, fetched_at REAL NOT NULL, status INTEGER NOT NULL,
    cookies TEXT, headers BLOB NOT NULL, body BLOB NOT NULL, PRIMARY KEY (url, variant)
);
"""
# Format 1 kept a copy for each job, and knew neither a request's headers nor an answer's cookies.
_FROM_FORMAT_1 = """
INSERT INTO unfinished SELECT purpose, crawled_at FROM crawls WHERE NOT finished;
REPLACE INTO pages
SELECT url, '', purpose, crawled_at, began, began, status, NULL, headers, body
FROM (SELECT *, strftime('%s', crawled_at) AS began FROM answers) ORDER BY crawled_at;
DROP TABLE crawls;
DROP TABLE answers;
"""


class Key(NamedTuple):
    """`variant` stands for the request's headers."""

    url: str
    variant: str


class Answer(NamedTuple):
    status: int
    headers: Headers
    body: bytes
    # The names of the cookies that it set, if that is known. Their values are secrets.
    cookies: list[str] | None

    def conditions(self) -> dict[str, bytes]:
        """The headers that ask whether it has changed."""
        given = self.headers
        return {asks: given.raw(name)[0] for name, asks in CONDITIONS.items() if name in given}

    def has_telling_headers(self, others: Headers) -> bool:
        """Whether those of its headers that reach the record are the same as among `others`."""
        return all(self.headers.raw(name) == others.raw(name) for name in _TELLING_HEADERS)


class Stored(NamedTuple):
    answer: Answer
    is_of_this_crawl: bool


class PageStore:
    """Jobs that share a folder share its answers, and resume apart. Raises OutputError."""

    def __init__(self, folder: Path, job: str) -> None:
        self._folder, self._job = folder, job
        # The jobs whose pages this one has met: itself, before its list of URLs was edited.
        self._superseded = {job}
        with self._reporting():
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._db = sqlite3.connect(folder / "state.sqlite", timeout=0, isolation_level=None)
            # The lock lasts until the process ends, however it ends.
            self._db.execute("PRAGMA locking_mode = EXCLUSIVE")
            self._db.execute("PRAGMA journal_mode = WAL")
            self._db.execute("PRAGMA synchronous = NORMAL")
            self._check_format()
            unfinished = self._db.execute(
                """SELECT crawled_at FROM unfinished JOIN pages USING (crawled_at)
                WHERE unfinished.job = ? AND checked_at > ? LIMIT 1""",
                (job, time.time() - RESUMABLE_SECONDS),
            ).fetchone()
            self.is_resumed = bool(unfinished)
            self.crawled_at: str = unfinished[0] if unfinished else timestamp()
            self._db.execute("REPLACE INTO unfinished VALUES (?, ?)", (job, self.crawled_at))

    def get(self, key: Key) -> Stored | None:
        """None too for an answer that is too old to be trusted."""
        with self._reporting():
            row = self._db.execute(
                """SELECT job, crawled_at, fetched_at, status, cookies, headers, body FROM pages
                WHERE url = ? AND variant IN (?, '') ORDER BY variant DESC""",
                key,
            ).fetchone()
            if not row:
                return None
            job, crawled_at, fetched_at, status, cookies, headers, body = row
            self._superseded.add(job)
            is_of_this_crawl = crawled_at == self.crawled_at
            if fetched_at < time.time() - TRUSTED_SECONDS and not is_of_this_crawl:
                return None
            headers = Headers.from_plain(orjson.loads(headers))
            names = None if cookies is None else orjson.loads(cookies)
            return Stored(Answer(status, headers, zstd.decompress(body), names), is_of_this_crawl)

    def pages_with_validators(self, variant: str) -> list[tuple[str, bool]]:
        """The URL of each page that a 304 could stand for, and whether this job stored it."""
        with self._reporting():
            return self._db.execute(
                """SELECT url, job = ? FROM pages
                WHERE variant IN (?, '') AND crawled_at != ? AND fetched_at >= ? AND status = 200
                AND url LIKE 'http%' AND (
                    instr(CAST(headers AS TEXT), '"etag"')
                    OR instr(CAST(headers AS TEXT), '"last-modified"')
                )""",
                (self._job, variant, self.crawled_at, time.time() - TRUSTED_SECONDS),
            ).fetchall()

    def put(self, key: Key, answer: Answer) -> None:
        now = time.time()
        content = (
            answer.status,
            orjson.dumps(answer.cookies),
            orjson.dumps(answer.headers.to_plain()),
            zstd.compress(answer.body, level=1),
        )
        with self._reporting():
            self._db.execute(
                "REPLACE INTO pages VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                (*key, self._job, self.crawled_at, now, now, *content),
            )

    def confirm(self, key: Key) -> None:
        """The stored answer holds for this crawl too."""
        with self._reporting():
            self._db.execute(
                """UPDATE OR IGNORE pages
                SET job = ?3, crawled_at = ?4, checked_at = ?5, variant = ?2
                WHERE url = ?1 AND variant IN (?2, '')""",
                (*key, self._job, self.crawled_at, time.time()),
            )

    def forget(self, key: Key) -> None:
        with self._reporting():
            self._db.execute("DELETE FROM pages WHERE url = ? AND variant IN (?, '')", key)

    def forget_since(self, moment: float) -> None:
        with self._reporting():
            self._db.execute(
                "DELETE FROM pages WHERE crawled_at = ? AND checked_at >= ?",
                (self.crawled_at, moment),
            )

    def finish(self, has_met_all: bool) -> None:
        """`has_met_all` says that a page which this crawl did not meet is no longer there."""
        superseded = orjson.dumps(list(self._superseded) if has_met_all else []).decode()
        with self._reporting():
            self._db.execute("DELETE FROM unfinished WHERE job = ?", (self._job,))
            self._db.execute(
                """DELETE FROM pages WHERE crawled_at != ?
                AND (fetched_at < ? OR job IN (SELECT value FROM json_each(?)))""",
                (self.crawled_at, time.time() - TRUSTED_SECONDS, superseded),
            )

    def close(self) -> None:
        self._db.close()

    def _check_format(self) -> None:
        (version,) = self._db.execute("PRAGMA user_version").fetchone()
        if version > FORMAT_VERSION:
            raise OutputError(f"state {self._folder} is from a later release: upgrade meta_crawler")
        if version < FORMAT_VERSION:
            steps = _TABLES + (_FROM_FORMAT_1 if version else "")
            self._db.executescript(
                f"BEGIN; {steps} PRAGMA user_version = {FORMAT_VERSION}; COMMIT;"
            )

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError, zstd.ZstdError) as error:
            if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
                raise OutputError(f"state {self._folder} is in use by another crawl") from None
            cause = getattr(error, "strerror", None) or error
            raise OutputError(f"state {self._folder} cannot be used: {cause}") from None
