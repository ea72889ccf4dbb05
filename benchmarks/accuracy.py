"""Score the headline, authors and date against labels: `python -m benchmarks.accuracy DIR`.

DIR holds gzipped pages and labels.jsonl, with a line for each page: its `file`, its `url`, and
`labels` with any of `title`, `author` (a list), `published` (a day) and `published_at` (a time).
"""

import argparse
import gzip
import hashlib
import json
import re
import unicodedata
from collections import defaultdict
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from statistics import mean
from typing import Any
from urllib.parse import urlsplit

from meta_crawler import from_string

LABELS = {"headline": "title", "authors": "author", "published": "published"}
SHARED_DOMAINS = {"co", "com", "org", "gv", "ac", "or", "wordpress", "blogspot"}


def plain(text: str) -> str:
    """Without regard to case, invisible characters, or the style of quotes and dashes."""
    text = unicodedata.normalize("NFKC", re.sub('["`´‘-‟«»‹›′]', "'", text))
    text = re.sub("[\u00ad\u200b\u200e\u200f\u2060\ufeff]", "", re.sub("[‐-―−]", "-", text))
    return " ".join(text.casefold().split())


def people(names: list[str]) -> set[str]:
    return set(map(str.strip, re.split("[,;&]| [au]nd ", plain(",".join(names))))) - {""}


def is_same_day(found: str, labels: dict[str, Any]) -> bool:
    """In UTC, or in the zone of either."""
    labelled = datetime.fromisoformat(labels["published"])
    with suppress(ValueError):
        labelled = datetime.fromisoformat(labels.get("published_at", ""))
    if len(found) < len("2000-01-01"):
        return False
    pair = datetime.fromisoformat(found), labelled
    for zone in filter(None, (UTC, *(moment.tzinfo for moment in pair))):
        first, second = (moment.astimezone(zone) if moment.tzinfo else moment for moment in pair)
        if first.date() == second.date():
            return True
    return False


def is_right(field: str, found: Any, labels: dict[str, Any]) -> bool:
    if field == "published":
        return is_same_day(found or "", labels)
    if field == "authors":
        return people(found) == people(labels["author"])
    return plain(found or "") == plain(labels["title"])


def is_set_aside(page: dict[str, Any]) -> bool:
    """Three sites in ten, by a hash of the name. Leave their misses unread."""
    parts = (urlsplit(page["url"] or "").hostname or page["id"]).split(".")
    site = ".".join(parts[-3:] if parts[-2:-1] and parts[-2] in SHARED_DOMAINS else parts[-2:])
    return int(hashlib.md5(f"v{site}".encode(), usedforsecurity=False).hexdigest(), 16) % 10 < 3


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.accuracy", description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    marks: defaultdict[tuple[str, str], list[bool]] = defaultdict(list)
    for page in map(json.loads, (folder / "labels.jsonl").read_bytes().splitlines()):
        html = gzip.decompress((folder / page["file"]).read_bytes())
        result: Any = from_string(html, page["url"])["result"]
        for field in (field for field, label in LABELS.items() if label in page["labels"]):
            for sites in ("all sites", "sites set aside")[: 1 + is_set_aside(page)]:
                marks[sites, field].append(is_right(field, result[field], page["labels"]))
    for (sites, field), right in sorted(marks.items()):
        print(f"{sites}, {field}: {100 * mean(right):.1f}% of {len(right)} pages")


if __name__ == "__main__":
    main()
