"""Tell a finished crawl from one that was cut short, in a JSON Lines file that both stream to.

A killed crawl has no chance to say so. So each record is written with a mark, and success blanks
the marks out in place. The file alone tells, wherever it is copied or joined.
"""

import os
from pathlib import Path

from meta_crawler.records.completeness import UNFINISHED

RECORD_START = b'{"schema":'
_END = b"}\n"
_MARKED_END = f',"{UNFINISHED}":true}}\n'.encode()
_BLANKED_END = b"}".ljust(len(_MARKED_END) - 1) + b"\n"


def marked(line: bytes) -> bytes:
    is_record = line.startswith(RECORD_START) and line.endswith(_END)
    return line[: -len(_END)] + _MARKED_END if is_record else line


def clear_marks(path: Path, crawled_at: str, start: int) -> None:
    """Blank out the marks of one crawl's records, which begin no earlier than byte `start`."""
    own = f'"crawled_at":"{crawled_at}"'.encode()
    with path.open("rb") as lines, path.open("r+b", buffering=0) as file:
        end = lines.seek(start)
        for line in lines:
            end += len(line)
            if line.endswith(_MARKED_END) and own in line:
                file.seek(end - len(_MARKED_END))
                file.write(_BLANKED_END)
        os.fsync(file.fileno())
