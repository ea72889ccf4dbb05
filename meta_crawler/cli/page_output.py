"""Records on standard output."""

import sys

import orjson

from meta_crawler.patterns import pattern
from meta_crawler.records.types import Record

# JSON escapes the other control codes by itself.
_ACTIVE_IN_JSON = pattern("[\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def print_record(record: Record, indented: bool) -> None:
    text = orjson.dumps(record, option=orjson.OPT_INDENT_2 * indented).decode()
    safe = _ACTIVE_IN_JSON.sub(lambda found: f"\\u{ord(found[0]):04x}", text)
    sys.stdout.buffer.write(f"{safe}\n".encode())
    sys.stdout.buffer.flush()
