"""The names in a byline."""

import re

_LEAD_IN = re.compile(r"^(?:by|von|par|por)\s+", re.IGNORECASE)
_NOT_A_NAME = re.compile(r"://|^www\.|^[@/#]|^\S+@\S+$|^[\W\d_]*$")


def names_in(byline: str) -> list[str]:
    """The people or bodies that a byline names. Handles and addresses are not names."""
    return [] if _NOT_A_NAME.search(byline) else [_LEAD_IN.sub("", byline)]
