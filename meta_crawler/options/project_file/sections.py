"""Read a project file's keys by the tables of options, and put them beneath the flags."""

import os
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, NamedTuple

from meta_crawler.errors import OptionError
from meta_crawler.extract.selectors import check_field, check_selector
from meta_crawler.options import parsers
from meta_crawler.options.project_file import trust
from meta_crawler.options.project_file.document import Keys, ProjectFile
from meta_crawler.options.project_file.settings import (
    PLAIN_SETTINGS,
    read_setting,
    secret_in,
    with_secrets,
)
from meta_crawler.options.table import OPTIONS, Table, read_values, setting_name

COMMANDS = ("crawl", "audit", "diff", "watch")
_LISTS = ("ignore", "check")
_MAY_BE_SECRET = ("login_user", "redis")
_SHORT_NAMES = {"HEADERS": "DEFAULT_REQUEST_HEADERS", "DELAY": "DOWNLOAD_DELAY"} | {
    "TIMEOUT": "DOWNLOAD_TIMEOUT"
}
# A flag for one of these also sets aside what the file says of the others.
_RIVALS = (
    {"url", "url_file"},
    {"output", "overwrite_output"},
    {"json", "format"},
    {"state", "redis"},
)


def places(value: object) -> list[str]:
    """Files or URLs, in which a comma separates nothing."""
    listed = value if isinstance(value, list) else [value]
    if not all(isinstance(each, str) and each and "\0" not in each for each in listed):
        raise ValueError(f"must be a path or a list of paths, not {value!r}")
    return list(map(str, listed))


@dataclass
class _OfTheJob:
    """What a command takes for its crawl, besides the crawl's options."""

    output: None = field(metadata={"read": places})
    overwrite_output: None = field(metadata={"read": places})
    quiet: None = field(metadata={"read": parsers.flag})


CRAWL_KEYS: Table = {name: row for name, row in OPTIONS.items() if name != "config"} | {
    row.name: row for row in fields(_OfTheJob)
}


class Entry(NamedTuple):
    """A value as a flag would give it, with its place. A path is a Path from the current folder."""

    keys: Keys
    value: Any


# By the name of the option, or of the setting, which is in capitals.
Entries = dict[str, Entry]


def top_entries(file: ProjectFile, elsewhere: Mapping[str, Table] | None = None) -> Entries:
    """What holds for every crawl. `elsewhere` has the commands' tables. Raises OptionError."""
    for name in file.values.keys() - CRAWL_KEYS.keys() - {*COMMANDS, *_LISTS}:
        for command, table in (elsewhere or {}).items():
            if name in table:
                raise file.mistake((name,), f"{name} belongs under [{file.header((command,))}]")
    return entries_of(file, (), CRAWL_KEYS, besides=(*COMMANDS, *_LISTS))


def entries_of(
    file: ProjectFile, section: Keys, table: Table, besides: Collection[str] = ()
) -> Entries:
    """The options in a section, but for the keys `besides`. Raises OptionError."""
    entries: Entries = {}
    known = [*table, *besides, *(["settings"] if "url" in table else [])]
    for name, value in file.table(section).items():
        keys = (*section, name)
        if name not in known:
            setting = _SHORT_NAMES.get(name.upper(), name.upper().replace("-", "_"))
            if setting in PLAIN_SETTINGS:
                where = f"[{file.header(('settings',))}]"
                raise file.mistake(keys, f"unknown key {name!r}: write {setting} under {where}")
            raise file.unknown_key(keys, known)
        if name == "settings":
            for setting, each in file.table(keys).items():
                at = (*keys, setting)
                entries[setting] = Entry(at, read_setting(file, at, each))
        elif name not in besides:
            entries[name] = Entry(keys, _read(file, keys, value, table))
    return entries


def _read(file: ProjectFile, keys: Keys, value: object, table: Table) -> Any:
    name = str(keys[-1])
    try:
        if name in _MAY_BE_SECRET and (secret := secret_in(keys, value)):
            return secret
        typed = read_values({name: value}, table, table).get(name)
        if name == "url" and any(start.authorization for start in typed or ()):
            raise ValueError("must hold no password: give HTTPAUTH_PASS under [settings]")
        if table[name].metadata["read"] is places:
            return [each if "://" in each else _from_folder(file, each) for each in typed or ()]
        if isinstance(typed, Path):
            return _from_folder(file, str(value))
    except OptionError as error:
        said = str(error) if str(error).startswith(name) else f"{name}: {error}"
        raise file.mistake(keys, said) from None
    except (ValueError, RuntimeError) as error:
        raise file.mistake(keys, f"{name} {error}") from None
    return typed if isinstance(typed, bool) else value


def _from_folder(file: ProjectFile, name: str) -> Path:
    is_standard_output = name.startswith(("-:", "stdout:"))
    return Path(name) if is_standard_output else file.folder / Path(name).expanduser()


def beneath(entries: Entries, names: Collection[str]) -> Entries:
    """The entries that are left where these options or settings are given with more weight."""
    beaten = {*names, *(name for rivals in _RIVALS if rivals & {*names} for name in rivals)}
    return {name: entry for name, entry in entries.items() if name not in beaten}


def layered(*layers: Entries) -> Entries:
    """Each layer beats those before it."""
    entries: Entries = {}
    for layer in layers:
        entries = beneath(entries, layer) | layer
    return entries


def without_blanks(given: Mapping[str, Any]) -> dict[str, Any]:
    """What a caller did give: no None, and no empty list of URLs or files."""
    return {
        name: value
        for name, value in given.items()
        if value is not None and (value or name not in ("url", "output", "overwrite_output"))
    }


def with_entries(
    file: ProjectFile, entries: Entries, given: Mapping[str, Any], targets: Sequence[str] = ()
) -> dict[str, Any]:
    """The `given` options and their `settings`, with the entries that they leave standing.

    Raises OptionError for one that this file may not have.
    """
    merged = without_blanks(given)
    settings = dict(merged.get("settings", {}))
    by_setting = [name for name in OPTIONS if setting_name(name) in settings]
    with_credentials = trust.has_credentials(merged, targets)
    for name, (keys, value) in beneath(entries, [*merged, *settings, *by_setting]).items():
        trust.check_value(file, keys, value, with_credentials=with_credentials)
        value = with_secrets(file, value)
        if name.isupper():
            merged["settings"] = settings = settings | {name: value}
        elif isinstance(value, list):
            merged[name] = [os.fspath(each) if isinstance(each, Path) else each for each in value]
        else:
            merged[name] = value
    return merged


def with_checked_selectors(file: ProjectFile, given: Mapping[str, Any]) -> dict[str, Any]:
    """The options, with a `select` that also collects what the file's checks look for."""
    selectors = [
        selector_at(file, (*keys, name))
        for keys in file.entries("check")
        for name in ("require", "forbid")
        if name in file.table(keys)
    ]
    if not selectors:
        return dict(given)
    own = given.get("select") or given.get("settings", {}).get(setting_name("select"))
    selected = read_values({"select": own}, OPTIONS).get("select", {})
    return {**given, "select": selected | {check_field(each): each for each in selectors}}


def selector_at(file: ProjectFile, keys: Keys) -> str:
    """Raises OptionError."""
    selector = file.table(keys[:-1])[str(keys[-1])]
    if not (isinstance(selector, str) and selector.strip()):
        raise file.mistake(keys, f"{keys[-1]} must be one CSS selector or XPath")
    try:
        check_selector(selector.strip())
    except OptionError as error:
        raise file.mistake(keys, str(error).replace("select", str(keys[-1]), 1)) from None
    return selector.strip()


def for_a_crawl(
    file: ProjectFile, given: Mapping[str, Any], *, with_outputs: bool
) -> dict[str, Any]:
    """The options and `settings` of a crawl that is no audit's. Raises OptionError."""
    entries = layered(top_entries(file), entries_of(file, ("crawl",), CRAWL_KEYS))
    if not with_outputs:
        entries = beneath(entries, [row.name for row in fields(_OfTheJob)])
    return with_checked_selectors(file, with_entries(file, entries, given))
