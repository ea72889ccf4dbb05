"""Find a project file, parse it, and name the place of a mistake in it."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any

from meta_crawler.errors import OptionError
from meta_crawler.options.parsers import file_named
from meta_crawler.patterns import pattern

NAME = "meta-crawler.toml"
PYPROJECT = "pyproject.toml"
_TOOL = "meta-crawler"
_MOST_BYTES = 1 << 20
_MISSPELT_NAMES = ("meta_crawler.toml", "metacrawler.toml", f".{NAME}", f"{NAME}.txt")
_MENTION = pattern(r"(?im)^\s*\[*\s*(?:tool\W+meta.?crawler|tool\s*\])")
# A line on which a header or a key may begin.
_STATEMENT = pattern(r"""(?m)^[ \t]*(?:\[\[?[\w \t."'-]+\]|[\w"'][^=,\n]*=)""")
_SYNTAX_HINTS = {
    "^```": "take out the Markdown fence",
    "[“”„‘’]": "TOML takes only straight quotes",
    "[\u00a0\u200b\ufeff]": "the line has an invisible character, such as a no-break space",
    r'"[^"]*\\': "put text that has a backslash in single quotes",
    r"=\s*(?:True|False|TRUE|FALSE|yes|no)\b": "write true or false",
    r"^\s*[\w-]+\s*:": "write key = value",
    r"""=\s*\[?\s*(?!true|false)[^\s\d"'\[{]""": "put text in quotes",
}

# The way to a value: the names of its tables and its own, with an entry's number from 0.
Keys = tuple[str | int, ...]


@dataclass(frozen=True)
class ProjectFile:
    """`is_named` is false for one that was only found, and so may be anybody's."""

    path: Path
    is_named: bool
    text: str
    values: Mapping[str, Any]
    # The keys of its table within the file.
    root: tuple[str, ...] = ()

    @property
    def folder(self) -> Path:
        return self.path.parent

    def place(self, keys: Keys) -> str:
        """The file, and the line of the key or else of what holds it."""
        keys = (*self.root, *keys)
        lines = (self._lines.get(keys[:length]) for length in range(len(keys), 0, -1))
        line = next(filter(None, lines), None)
        return f"{self.path}, line {line}" if line else str(self.path)

    def mistake(self, keys: Keys, message: str) -> OptionError:
        return OptionError(f"{self.place(keys)}: {message}")

    def table(self, keys: Keys) -> Mapping[str, Any]:
        """The table at these keys, or an empty one. Raises OptionError."""
        value: Any = self.values
        for key in keys:
            value = value[key] if isinstance(key, int) else value.get(key, {})
        if not isinstance(value, Mapping):
            raise self.mistake(keys, f"{keys[-1]} must be a table, as in [{self.header(keys)}]")
        return value

    def entries(self, name: str) -> list[Keys]:
        """The keys of each `[[name]]`. Raises OptionError."""
        listed = self.values.get(name, [])
        if not (isinstance(listed, list) and all(isinstance(each, Mapping) for each in listed)):
            raise self.mistake((name,), f"begin each {name} with [[{self.header((name,))}]]")
        return [(name, number) for number in range(len(listed))]

    def header(self, keys: Keys) -> str:
        return ".".join(key for key in (*self.root, *keys) if isinstance(key, str))

    def unknown_key(self, keys: Keys, known: Iterable[str]) -> OptionError:
        name, known = str(keys[-1]), list(known)
        by_spelling = {each.lower(): each for each in known}
        meant = get_close_matches(name.lower().replace("-", "_"), by_spelling, n=1)
        hint = f"did you mean {by_spelling[meant[0]]}?" if meant else f"use {', '.join(known)}"
        return self.mistake(keys, f"unknown key {name!r}: {hint}")

    @cached_property
    def _lines(self) -> dict[Keys, int]:
        return dict(reversed(list(_key_lines(self.text))))


def find_project_file() -> ProjectFile | None:
    """That of the current folder, if it has one. Raises OptionError."""
    if os.path.lexists(NAME):
        return _read(Path(NAME), is_named=False)
    if name := next(filter(os.path.isfile, _MISSPELT_NAMES), None):
        raise OptionError(f"{name} would not be read: rename it to {NAME}, or give --no-config")
    # Another project's pyproject.toml, even a broken one, is no concern of ours.
    if os.access(PYPROJECT, os.R_OK) and Path(PYPROJECT).is_file():
        with Path(PYPROJECT).open(encoding="utf-8-sig", errors="replace") as file:
            if _MENTION.search(file.read(_MOST_BYTES)):
                return _read(Path(PYPROJECT), is_named=False)
    return None


def named_project_file(config: object) -> ProjectFile | None:
    """The file that the option `config` names, or that of the folder. Raises OptionError."""
    if config is None or isinstance(config, ProjectFile):
        return config
    path = file_named(config)
    if path.is_dir():
        path /= PYPROJECT if (path / PYPROJECT).exists() and not (path / NAME).exists() else NAME
    if not (file := _read(path, is_named=True)):
        raise OptionError(f"{path} has no [tool.{_TOOL}]")
    return file


def _read(path: Path, *, is_named: bool) -> ProjectFile | None:
    text = _text_of(path)
    values = _parsed(path, text)
    tools = values.get("tool")
    if path.name != PYPROJECT and not (isinstance(tools, dict) and values.keys() == {"tool"}):
        return ProjectFile(path, is_named, text, values)
    whole = ProjectFile(path, is_named, text, values)
    for name in whole.table(("tool",)):
        if name != _TOOL and re.fullmatch("meta.?crawler", name, re.IGNORECASE):
            raise whole.unknown_key(("tool", name), [_TOOL])
    root = ("tool", _TOOL)
    is_there = _TOOL in whole.table(("tool",))
    return ProjectFile(path, is_named, text, whole.table(root), root) if is_there else None


def _text_of(path: Path) -> str:
    try:
        if path.exists() and not path.is_file():
            raise OptionError(f"{path} is not a file")
        if path.stat().st_size > _MOST_BYTES:
            raise OptionError(f"{path} is larger than 1 MiB, the most for a project file")
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise OptionError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise OptionError(f"{path} is not in UTF-8, as TOML must be: save it so") from None


def _parsed(path: Path, text: str) -> dict[str, Any]:
    import tomllib

    try:
        return tomllib.loads(text)
    except RecursionError:
        raise OptionError(f"{path} nests too deeply") from None
    except ValueError as error:
        cause, _, where = str(error).partition(" (at ")
        at = re.match(r"line (\d+)", where)
        number = int(at[1]) if at else text.rstrip().count("\n") + 1
        line = text.split("\n")[number - 1]
        if re.search("twice|overwrite", cause):
            cause = "this key or table is given twice"
        else:
            hints = (hint for sign, hint in _SYNTAX_HINTS.items() if re.search(sign, line))
            cause = next(hints, cause)
        raise OptionError(f"{path}, line {number}: not valid TOML: {cause}") from None


def _key_lines(text: str) -> Iterator[tuple[Keys, int]]:
    """Each key with its line. tomllib tells no places, so each statement is parsed alone."""
    import tomllib

    table: Keys = ()
    entries: dict[Keys, int] = {}
    statement, line = "", 1
    starts = [0, *(found.start() for found in _STATEMENT.finditer(text)), len(text)]
    for start, end in pairwise(starts):
        statement += text[start:end]
        try:
            paths = list(_paths(tomllib.loads(statement)))
        except tomllib.TOMLDecodeError:
            continue
        if statement.lstrip().startswith("["):
            if (table := paths[-1])[-1] == 0:
                entries[table] = entries.get(table, -1) + 1
                table = (*table[:-1], entries[table])
            yield from ((table[:length], line) for length in range(1, len(table) + 1))
        else:
            yield from (((*table, *path), line) for path in paths)
        statement, line = "", line + statement.count("\n")


def _paths(value: object, keys: Keys = ()) -> Iterator[Keys]:
    if isinstance(value, dict | list):
        for key, part in value.items() if isinstance(value, dict) else enumerate(value):
            yield (*keys, key)
            yield from _paths(part, (*keys, key))
