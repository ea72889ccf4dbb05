"""Each page that is read now, beside its last reading."""

import re
from collections.abc import Callable, Iterator
from tempfile import TemporaryFile

from meta_crawler.auditing.parallel import Row
from meta_crawler.auditing.tables import Schema

_READ = "{}.page_records WHERE error IS NULL"
_TIME = re.compile(r'"crawled_at":"[^"]*"')


def record_pairs(
    diff: Schema, before: str, paired: Callable[[str], str], *, unchanged_too: bool
) -> Iterator[Row]:
    """The URL, key and JSON of the new record and then, if there is one, of the old.

    The old ones wait in a file: to join or sort whole records, DuckDB needs them all in memory.
    """
    with TemporaryFile(dir=diff.history.folder) as file:
        places = {}
        for url, key, paired_key, text in diff.records(
            "url, key, paired_key(key)", _READ.format(before)
        ):
            places[paired_key] = url, key, file.tell(), file.write(paired(text).encode())
        for url, key, stored in diff.records("url, key", _READ.format("new")):
            text = paired(stored)
            if not (place := places.pop(key, None)):
                yield url, key, text, None, None, None
                continue
            old_url, old_key, start, length = place
            file.seek(start)
            old_text = file.read(length).decode()
            if unchanged_too or _TIME.sub("", text, 1) != _TIME.sub("", old_text, 1):
                yield url, key, text, old_url, old_key, old_text
