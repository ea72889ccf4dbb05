"""Regular expressions that are compiled on their first use, since a run needs few of them all."""

import re
from typing import Any, AnyStr, cast


def pattern(source: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    """Like `re.compile`. Call the result's methods: the functions of `re` do not take it."""
    return cast("re.Pattern[AnyStr]", _Deferred(source, flags))


class _Deferred:
    def __init__(self, source: str | bytes, flags: int) -> None:
        self.pattern = source
        self._flags = flags

    def __getattr__(self, name: str) -> Any:
        found = getattr(re.compile(self.pattern, self._flags), name)
        setattr(self, name, found)
        return found
