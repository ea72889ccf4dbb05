"""Store a long record in parts. DuckDB holds 2,048 values at once, however long they are."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from itertools import accumulate, groupby
from pathlib import Path
from secrets import randbits
from typing import Any

from duckdb import DuckDBPyConnection as Connection
from duckdb import OutOfMemoryException

from meta_crawler.records.site_file import feed_records
from meta_crawler.records.site_file.spool import RowSink
from meta_crawler.records.site_file.tables import TABLES

# In characters.
LONGEST_WHOLE = 12_000
_PART_LENGTH = 4_000
_ROWS_AT_ONCE = 512
_VECTOR_ROWS = 2048
_MOST_BYTES_AT_ONCE = 64 * 2**20


def record_columns(spool: RowSink, crawled_at: datetime, record: str) -> dict[str, Any]:
    """What a page's row holds of its record. The parts of a long one are spooled."""
    if len(record) <= LONGEST_WHOLE:
        return {"record": record}
    # Not a hash, since the same record may be stored twice.
    record_id = randbits(63)
    _spool_parts(spool, crawled_at, record_id, record)
    return {"record_id": record_id}


def _spool_parts(spool: RowSink, crawled_at: datetime, record_id: int, record: str) -> None:
    starts = range(0, len(record), _PART_LENGTH)
    row = {"crawled_at": crawled_at, "record_id": record_id, "parts": len(starts)}
    for part, start in enumerate(starts):
        text = record[start : start + _PART_LENGTH]
        spool.add("record_parts", row | {"part": part, "text": text})


def rows_with_records(
    db: Connection, folder: Path, columns: str, pages: str
) -> Iterator[tuple[Any, ...]]:
    """`columns` and then the record's JSON, in no order, for each of `pages`.

    `pages` follows FROM: a schema's `page_records`, perhaps with a WHERE. A record whose parts are
    lost is None. `folder` has the feeds' records.
    """
    waiting = defaultdict(list)
    with feed_records.reading(folder) as read:
        for record_id, *row, record in streamed(
            db, f"SELECT record_id, {columns}, record FROM {pages}"
        ):
            if record_id is None or record_id < 0:
                yield *row, record if record_id is None else read(record_id)
            else:
                waiting[record_id].append(row)
    if not waiting:
        return
    # Threads read side by side, so a few records are unfinished at a time.
    unfinished: dict[tuple[int, int], dict[int, str]] = defaultdict(dict)
    for file, record_id, part, parts, text in streamed(db, _PARTS.format(pages=pages)):
        found = unfinished[file, record_id]
        found[part] = text
        if len(found) == parts:
            del unfinished[file, record_id]
            record = "".join(found[number] for number in range(parts))
            yield from ((*row, record) for row in waiting.pop(record_id, ()))
    for rows in waiting.values():
        yield from ((*row, None) for row in rows)


# Not a semi join, which DuckDB may turn round so that it holds every part in memory.
_PARTS = """
    SELECT file, record_id, part, parts, text FROM stored.record_parts
    WHERE crawled_at BETWEEN (SELECT min(crawled_at) FROM {pages})
        AND (SELECT max(crawled_at) FROM {pages})
    AND coalesce(record_id IN (SELECT record_id FROM {pages}), false)
"""


def streamed(db: Connection, query: str) -> Iterator[tuple[Any, ...]]:
    db.execute(query)
    while some := db.fetchmany(_ROWS_AT_ONCE):
        yield from some


def has_crowded_records(db: Connection, alias: str) -> bool:
    """Whether a file of the first format, which has no parts, is too much to read as it is."""
    query = f"""
        SELECT rowid // {_VECTOR_ROWS} FROM {alias}.crawl_pages
        GROUP BY ALL HAVING sum(strlen(record)) > {_MOST_BYTES_AT_ONCE}
    """
    try:
        return bool(db.execute(query).fetchall())
    except OutOfMemoryException:
        return True


def spool_pages(db: Connection, pages: str, spool: RowSink) -> None:
    """Spool the query's rows of `crawl_pages`, some at a time, with long records in parts."""
    lengths = sorted(db.execute(f"SELECT position, strlen(record) FROM ({pages})").fetchall())
    ends = accumulate(length or 0 for _, length in lengths)
    places = zip(lengths, ends, strict=True)
    for _, batch in groupby(places, lambda place: 2 * place[1] // _MOST_BYTES_AT_ONCE):
        positions = [position for (position, _), _ in batch]
        query = f"FROM ({pages}) WHERE position BETWEEN {positions[0]} AND {positions[-1]}"
        for _, *values in streamed(db, query):
            row = dict(zip(TABLES["crawl_pages"], values, strict=True))
            row |= record_columns(spool, row["crawled_at"], row.pop("record") or "")
            spool.add("crawl_pages", row)
