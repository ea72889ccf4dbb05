"""Spread the work on a large crawl's records over several cores."""

from collections import deque
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any, TypeVar

from meta_crawler.processes import cores, new_pool

Row = tuple[Any, ...]
T = TypeVar("T")

_ROWS_A_BATCH = 500
_LONGEST_BATCH = 4_000_000
# Up to here, starting processes would cost more than it saves.
_BATCHES_ALONE = 10
_MOST_PROCESSES = 4


def in_batches(work: Callable[[list[Row]], T], rows: Iterator[Row]) -> Iterator[T]:
    """What `work`, which must survive pickling, gives for each batch of rows."""
    batches = _batches(rows)
    processes = min(cores(), _MOST_PROCESSES)
    yield from map(work, islice(batches, _BATCHES_ALONE if processes > 1 else None))
    if not (batch := next(batches, None)):
        return

    # Not by forks, which would copy the locks that DuckDB's threads hold.
    with new_pool(processes) as pool:
        waiting = deque([pool.submit(work, batch)])
        for batch in batches:
            waiting.append(pool.submit(work, batch))
            if len(waiting) > 2 * processes:
                yield waiting.popleft().result()
        yield from (future.result() for future in waiting)


def _batches(rows: Iterator[Row]) -> Iterator[list[Row]]:
    batch, length = [], 0
    for row in rows:
        batch.append(row)
        length += sum(len(value) for value in row if isinstance(value, str))
        if len(batch) == _ROWS_A_BATCH or length > _LONGEST_BATCH:
            yield batch
            batch, length = [], 0
    if batch:
        yield batch
