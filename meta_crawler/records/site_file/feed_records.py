"""A JSON feed's records wait in plain files, which cost far less than DuckDB's tables.

The `record_id` of such a record is negative, and says in which file it is and where.
"""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple, Self

_SUFFIX, INSPECTED = ".records", ".inspected"
_PLACE_BITS = 44
_BUFFER_BYTES = 2**18


class RecordFile(NamedTuple):
    """Each line is a record's id, a tab and its JSON."""

    path: Path

    @classmethod
    def new_in(cls, folder: Path) -> Self:
        path = folder / f"{len(files_in(folder)) + 1}{_SUFFIX}"
        path.touch()
        return cls(path)

    @contextmanager
    def writing(self) -> Iterator[Callable[[bytes], int]]:
        """A function that adds a record, and gives its id."""
        place = int(self.path.stem) << _PLACE_BITS

        def add(record: bytes) -> int:
            nonlocal place
            record_id = -place
            place += file.write(b"%d\t%b\n" % (record_id, record))
            return record_id

        with self.path.open("wb", _BUFFER_BYTES) as file:
            yield add


def files_in(folder: Path) -> list[Path]:
    return list(folder.glob(f"*{_SUFFIX}"))


def as_parts(folder: Path) -> str:
    """SQL to follow a query on `record_parts`, which adds each of these records as one part."""
    names = ", ".join("'" + str(path).replace("'", "''") + "'" for path in files_in(folder))
    return (
        names
        and f"""
            UNION ALL BY NAME
            SELECT split_part(line, chr(9), 1)::BIGINT AS record_id, 0 AS part, 1 AS parts,
                line[strpos(line, chr(9)) + 1:] AS text
            FROM read_csv([{names}], columns = {{line: 'VARCHAR'}}, delim = '\x1f', quote = '',
                escape = '', header = false, auto_detect = false, hive_partitioning = false)
        """
    )


@contextmanager
def reading(folder: Path) -> Iterator[Callable[[int], str]]:
    """A function that gives the JSON of the record with an id."""
    with ExitStack() as opened:
        files = {int(path.stem): opened.enter_context(path.open("rb")) for path in files_in(folder)}

        def read(record_id: int) -> str:
            number, place = divmod(-record_id, 1 << _PLACE_BITS)
            files[number].seek(place)
            return files[number].readline().partition(b"\t")[2][:-1].decode()

        yield read
