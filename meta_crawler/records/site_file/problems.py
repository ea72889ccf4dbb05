"""Say what DuckDB's errors mean for a site file. Only a fault in its content is called damage."""

import errno
import os
import re

from meta_crawler.errors import CrawlFileError, MetaCrawlerError, OutputError

_NO_MEMORY = re.compile(r"out of memory|bad_alloc|(could not|failed to) (allocate|pin)", re.I)
_NO_ROOM = (errno.ENOMEM, errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EMFILE, errno.ENFILE)
_NO_ACCESS = (errno.EACCES, errno.EPERM, errno.EROFS, errno.EIO, errno.ENOENT)


def first_line(error: Exception) -> str:
    return str(error).partition("\n")[0]


def is_locked(error: Exception) -> bool:
    return "could not set lock" in first_line(error).lower()


def is_foreign_log(error: Exception) -> bool:
    """Whether the `.wal` file was written for another database, or an older state of this one."""
    return bool(re.search(r"WAL .*does not match", first_line(error)))


def lacks_room(error: Exception) -> bool:
    return bool(_NO_MEMORY.search(first_line(error))) or _names_any(error, _NO_ROOM)


def _names_any(error: Exception, numbers: tuple[int, ...]) -> bool:
    return any(os.strerror(number) in str(error) for number in numbers)


def no_room(name: str, error: Exception) -> OutputError:
    cause = first_line(error) or "out of memory"
    return OutputError(f"no room to work on {name}, which is unharmed: {cause}")


def unreadable(name: str, error: Exception) -> MetaCrawlerError:
    cause = first_line(error)
    if lacks_room(error):
        return no_room(name, error)
    if is_locked(error):
        return OutputError(f"{name} is open for writing in another program: close it there")
    if _names_any(error, _NO_ACCESS):
        return CrawlFileError(f"{name} cannot be read: {cause}")
    if "newer version" in str(error) or "version number" in cause:
        return CrawlFileError(f"{name} was written by a newer DuckDB: upgrade meta_crawler")
    return CrawlFileError(f"{name} is damaged or was only partly copied ({cause})")
