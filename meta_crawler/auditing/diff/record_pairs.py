"""Each page that is read now, beside its last reading."""

import re
from collections.abc import Iterator
from tempfile import TemporaryFile

from meta_crawler.auditing.diff.hosts import HostChange
from meta_crawler.auditing.parallel import Row
from meta_crawler.auditing.tables import Schema

_TIME = re.compile(r'"crawled_at":"[^"]*"')
_URL = re.compile(r'https?://[^"#\s\\]+')


def record_pairs(diff: Schema, hosts: HostChange, *, unchanged_too: bool) -> Iterator[Row]:
    """The URL, key and JSON of the new record, those of the old one if there is one, the new
    address of each moved page that the old one names, and whether the page's links are shuffled.

    With `unchanged_too`, an old record without a new one comes alone, for its faults.
    The old ones wait in a file: to join or sort whole records, DuckDB needs them all in memory.
    """
    new_ids = dict(diff.rows("SELECT old_id, id FROM pairs"))
    moves = dict(diff.rows("SELECT old_url, url FROM renamed"))
    shuffled = {key for (key,) in diff.rows("FROM shuffled")}
    pages = "id, url, key", "page_records WHERE error IS NULL"
    with TemporaryFile(dir=diff.history.folder) as file:
        places = {}
        for number, url, key, text in Schema(diff.history, "old").records(*pages):
            if number in new_ids:
                start, length = file.tell(), file.write(hosts.apply(text).encode())
                places[new_ids[number]] = url, key, start, length
            elif unchanged_too:
                yield None, None, None, url, key, hosts.apply(text), {}, False
        for number, url, key, text in Schema(diff.history, "new").records(*pages):
            if not (place := places.pop(number, None)):
                yield url, key, text, None, None, None, {}, False
                continue
            old_url, old_key, start, length = place
            file.seek(start)
            old_text = file.read(length).decode()
            if unchanged_too or _TIME.sub("", text, 1) != _TIME.sub("", old_text, 1):
                named = [hosts.apply(old_url), *_URL.findall(old_text)] if moves else ()
                moved = {old: moves[old] for old in named if old in moves}
                yield url, key, text, old_url, old_key, old_text, moved, key in shuffled
