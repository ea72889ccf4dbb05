"""An answer's headers, with every repeat and every byte as it was sent."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import Self

_MEDIA_TYPE = re.compile(r"(?:^|,)\s*([\w.+-]+/[\w.+-]+)", re.ASCII)
_QUOTED = re.compile(r'"[^"]*"')
_CHARSET = re.compile(r"""charset\s*=\s*["']?([\w.:-]+)""", re.IGNORECASE | re.ASCII)


class Headers(Mapping[str, str]):
    """Ask by lower-case name. As a mapping it gives a header's first value; `all` gives each."""

    def __init__(self, pairs: Iterable[tuple[bytes, bytes]] = ()) -> None:
        self._values: dict[str, list[bytes]] = {}
        for name, value in pairs:
            self._values.setdefault(name.strip().lower().decode("latin-1"), []).append(value)

    @classmethod
    def from_plain(cls, plain: Mapping[str, str] | Iterable[Iterable[str]]) -> Self:
        """From what `to_plain` gave, or from a mapping of names to text."""
        if isinstance(plain, Mapping):
            return cls((name.encode(), value.encode()) for name, value in plain.items())
        return cls((name.encode("latin-1"), value.encode("latin-1")) for name, value in plain)

    def to_plain(self) -> list[tuple[str, str]]:
        """Names and values for JSON, one character a byte."""
        return [(name, value.decode("latin-1")) for name, value in self.pairs()]

    def pairs(self) -> list[tuple[str, bytes]]:
        return [(name, value) for name, values in self._values.items() for value in values]

    def raw(self, name: str) -> list[bytes]:
        return self._values.get(name, [])

    def all(self, name: str) -> list[str]:
        values = self._values.get(name)
        return [value.decode(errors="replace") for value in values] if values else []

    def tokens(self, name: str) -> list[str]:
        """The lower-case items of a header that is a list with commas."""
        return [item.strip().lower() for value in self.all(name) for item in value.split(",")]

    @cached_property
    def media_type(self) -> str:
        """Such as "text/html", or "". Of several the last counts, as in a browser."""
        types = _MEDIA_TYPE.findall(_QUOTED.sub("", ",".join(self.all("content-type"))))
        return types[-1].lower() if types else ""

    @property
    def charset(self) -> str | None:
        charsets = _CHARSET.findall(",".join(self.all("content-type")))
        return charsets[-1] if charsets else None

    @property
    def content_length(self) -> int | None:
        """Of the body as it is sent, which may be compressed."""
        stated = self.raw("content-length")
        return int(stated[0]) if stated and stated[0].isdigit() and len(stated[0]) < 20 else None

    def __getitem__(self, name: str) -> str:
        return self._values[name][0].decode(errors="replace")

    def __contains__(self, name: object) -> bool:
        return name in self._values

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)
