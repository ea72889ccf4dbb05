"""The Scrapy settings that a project file may hold, and secrets by the names of variables."""

import math
import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from meta_crawler.net.responses import ACCEPT
from meta_crawler.options import parsers
from meta_crawler.options.project_file.document import Keys, ProjectFile

HEADERS = "DEFAULT_REQUEST_HEADERS"
_SECRETS = ("httpauth_pass", "authorization", "proxy-authorization")


@dataclass(frozen=True)
class Secret:
    """`{ env = "NAME" }`. The variable is read only if a run needs it."""

    keys: Keys
    variable: str

    def value(self, file: ProjectFile) -> str:
        """Raises OptionError."""
        if not file.is_named:
            raise not_allowed(file, self.keys, "use a secret")
        value = os.environ.get(self.variable, "").strip("\r\n")
        if not (value and value.isprintable()):
            fault = "holds a control character" if value else "is not set"
            raise file.mistake(self.keys, f"the variable {self.variable} {fault}")
        return value


def not_allowed(file: ProjectFile, keys: Keys, what: str) -> Exception:
    why = f"a project file that was only found cannot {what}"
    return file.mistake(keys, f"{why}: if you trust it, give --config {file.path}")


def secret_in(keys: Keys, value: object) -> Secret | None:
    """Raises ValueError for any other table."""
    if not isinstance(value, Mapping):
        return None
    if value.keys() != {"env"} or not re.fullmatch(r"[A-Za-z_]\w*", str(value["env"])):
        raise ValueError('must be text, or name a variable, as in { env = "NAME" }')
    return Secret(keys, value["env"])


def _text(keys: Keys, value: object) -> str | Secret:
    if secret := secret_in(keys, value):
        return secret
    if str(keys[-1]).lower() in _SECRETS or re.search(r"\$\{\w+}|^\$[A-Z_]+$", str(value)):
        raise ValueError('must name the variable that holds it, as in { env = "NAME" }')
    if isinstance(value, bool) or not (text := parsers.word(value)).isprintable():
        raise ValueError("must be one line of text")
    return text


def _number(kind: type[float], *, may_be_0: bool) -> Callable[[Keys, object], float]:
    def number(_: Keys, value: object) -> float:
        is_written_so = re.fullmatch(r"\d{1,15}" if kind is int else r"\d*\.?\d+", str(value))
        if not is_written_so or not (may_be_0 or kind(str(value))) or kind(str(value)) == math.inf:
            wanted = "a whole number" if kind is int else "a number of seconds"
            raise ValueError(f"must be {wanted}{'' if may_be_0 else ' above 0'}, not {value!r}")
        return kind(str(value))

    return number


# None of these names code, a file or a host.
PLAIN_SETTINGS: dict[str, Callable[[Keys, object], Any]] = {
    "USER_AGENT": _text,
    HEADERS: _text,
    "HTTPAUTH_USER": _text,
    "HTTPAUTH_PASS": _text,
    "ROBOTSTXT_OBEY": lambda _, value: parsers.flag(value),
    "DOWNLOAD_DELAY": _number(float, may_be_0=True),
    "DOWNLOAD_TIMEOUT": _number(float, may_be_0=False),
    "DOWNLOAD_MAXSIZE": _number(int, may_be_0=False),
    "CONCURRENT_REQUESTS": _number(int, may_be_0=False),
    "CONCURRENT_REQUESTS_PER_DOMAIN": _number(int, may_be_0=False),
    "RETRY_TIMES": _number(int, may_be_0=True),
}


def read_setting(file: ProjectFile, keys: Keys, value: object) -> Any:
    """The value, in which a Secret may stand for text. Raises OptionError."""
    name = str(keys[-1])
    if name not in PLAIN_SETTINGS:
        error = file.unknown_key(keys, PLAIN_SETTINGS)
        raise type(error)(f"{error} (other settings go in -s or settings.py)")
    if name != HEADERS:
        return _read(file, keys, PLAIN_SETTINGS[name], value)
    headers = {}
    for header, text in file.table(keys).items():
        if not re.fullmatch(r"[\w!#$%&'*+.^`|~-]+", header, re.ASCII):
            raise file.mistake((*keys, header), f"{header!r} cannot be the name of a header")
        headers[header] = _read(file, (*keys, header), _text, text)
    return headers if "accept" in map(str.lower, headers) else {"Accept": ACCEPT} | headers


def _read(file: ProjectFile, keys: Keys, read: Callable[[Keys, object], Any], value: object) -> Any:
    try:
        return read(keys, value)
    except ValueError as error:
        raise file.mistake(keys, f"{keys[-1]} {error}") from None


def with_secrets(file: ProjectFile, value: Any) -> Any:
    """Raises OptionError."""
    if isinstance(value, dict):
        return {name: with_secrets(file, part) for name, part in value.items()}
    return value.value(file) if isinstance(value, Secret) else value
