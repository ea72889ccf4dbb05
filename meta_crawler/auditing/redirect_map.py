"""A migration's table of old and new URLs, and where the old ones really lead."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from meta_crawler.auditing.tables import Schema
from meta_crawler.net.start_urls import looks_like_url, start_url
from meta_crawler.net.urls import page_key, resolve, without_fragment
from meta_crawler.records.site_file.history import open_history
from meta_crawler.spreadsheets.reading import Row, read_table

_OLD_HEADING = re.compile(r"\b(old|from|source|original|origin|previous|current|legacy|before)\b")
_NEW_HEADING = re.compile(r"\b(new|to|target|destination|final|expected|after)\b")

# Each URL, where its redirects end, the answer there, the first hop that is not permanent, how
# many hops there are, and why Google would not index the end.
_OUTCOMES = """
    WITH RECURSIVE walk AS (
        SELECT id AS first_id, id, 0 AS step FROM urls WHERE final_id IS NOT NULL
        UNION ALL
        SELECT first_id, target_id, step + 1 FROM walk JOIN redirects USING (id)
    ), temporary_hops AS (
        SELECT first_id, arg_min(if(refresh, 'a refresh', 'HTTP ' || status) || ' at ' || url, step) AS hop
        FROM walk JOIN redirects USING (id) WHERE refresh OR status NOT IN (301, 308) GROUP BY ALL
    )
    SELECT old.url, last.url, last.status, if(last.kind = 'file', NULL, last.error), hop,
        old.hops, CASE
            WHEN last.noindex THEN 'noindex' WHEN last.disallowed THEN 'blocked by robots.txt'
            WHEN named.key <> last.key THEN 'a copy of ' || named.url
        END
    FROM urls old LEFT JOIN urls last ON last.id = old.final_id
    LEFT JOIN urls named ON named.id = last.canonical_id
    LEFT JOIN temporary_hops ON first_id = old.id
"""  # noqa: E501
_OUTCOME_COLUMNS = ("ends_at", "status", "error", "hop", "hops", "hidden_as")
MOVE_COLUMNS = dict.fromkeys(("url", "key", "expected", *_OUTCOME_COLUMNS), "VARCHAR")
MOVE_COLUMNS |= {"status": "INTEGER", "hops": "INTEGER"}


class Move(NamedTuple):
    """`typed` is `old` with the user and password, if it was written with them."""

    old: str
    new: str
    typed: str


def read_redirect_map(path: Path, base: str | None) -> list[Move]:
    """`base` is the site of the old URLs that are only paths. Raises OptionError."""
    with read_table(path, "--redirect-map", _is_table) as table:
        rows = [(line, _words(cells[0]) if len(cells) == 1 else cells) for line, cells in table]
        first, columns = _columns(rows)
        moves: dict[str, Move] = {}
        for line, cells in rows[first:]:
            old, new = ("".join(cells[column : column + 1]) for column in columns)
            if not any(map(_is_address, cells)) and not (old and new):
                continue
            try:
                move = _move(old, new, base)
            except ValueError as error:
                raise ValueError(f"line {line}: {error}") from None
            if moves.setdefault(move.old, move).new != move.new:
                raise ValueError(f"line {line} gives {move.old} a second new URL")
        return list(moves.values())


def _words(line: str) -> list[str]:
    """The lines of an nginx map end in a semicolon."""
    return line.removesuffix(";").split()


def _is_address(cell: str) -> bool:
    return cell.startswith("/") or (looks_like_url(cell) and not re.fullmatch(r"[\d.:]+", cell))


def _is_table(rows: list[Row], delimiter: str) -> bool:
    return any(sum(map(_is_address, cells)) > 1 for _, cells in rows)


def _columns(rows: list[Row]) -> tuple[int, list[int]]:
    """The row at which the URLs begin, and the columns of the old and the new ones."""
    counts = Counter(n for _, cells in rows for n, cell in enumerate(cells) if _is_address(cell))
    full = sorted(n for n in counts if 2 * counts[n] >= max(counts.values()))
    if len(full) < 2:
        raise ValueError("it needs two columns of URLs: the old ones, and the new")
    pairs = (at for at, (_, cells) in enumerate(rows) if sum(map(_is_address, cells)) > 1)
    first = next(pairs, 0)
    # A mistyped row at the top is not to be passed over as a title.
    while first and len(above := rows[first - 1][1]) > 1 and any(map(_is_address, above)):
        first -= 1
    headings = [cell.lower().replace("_", " ") for cell in rows[first - 1][1]] if first else []
    olds, news = (
        [n for n in full if pattern.search("".join(headings[n : n + 1]))]
        for pattern in (_OLD_HEADING, _NEW_HEADING)
    )
    if len(olds) == len(news) == 1 and olds != news:
        return first, olds + news
    if len(full) > 2:
        raise ValueError('more than two columns hold URLs: head two of them "old" and "new"')
    return first, full[::-1] if olds == full[1:] or news == full[:1] else full


def _move(old: str, new: str, base: str | None) -> Move:
    if old.endswith("*"):
        raise ValueError("the old URL is a pattern: list the URLs that it stands for")
    if old.startswith("/") and not base:
        raise ValueError(f"{old} is only a path: name its site with --url")
    old_url = _url("old", old, base)
    return Move(old_url, _url("new", new, old_url), old_url if old.startswith("/") else old)


def _url(which: str, cell: str, base: str | None) -> str:
    if not cell:
        raise ValueError(f"the {which} URL is missing")
    if cell.startswith("/") and (url := resolve(cell, base)):
        return without_fragment(url)
    try:
        return start_url(cell).url
    except ValueError as error:
        raise ValueError(f"the {which} URL {error}") from None


def outcomes(moves: list[Move], site_file: Path) -> Iterator[dict[str, Any]]:
    """Rows with `MOVE_COLUMNS`, from the site file of a crawl of the old URLs."""
    with open_history([site_file]) as history:
        history.load("followed", history.runs)
        ends = {url: end for url, *end in Schema(history, "followed").rows(_OUTCOMES)}
    for old, new, _ in moves:
        end = ends.get(old, [old, None, "it could not be checked", None, None, None])
        row = dict(zip(_OUTCOME_COLUMNS, end, strict=True))
        yield row | {"url": old, "key": page_key(old), "expected": new}
