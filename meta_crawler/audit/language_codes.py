"""Which hreflang codes exist. Their form alone would let en-UK and jp through."""

import re
from functools import lru_cache

from langcodes import Language

# Search engines take less than BCP 47 does: a language, perhaps a script, perhaps a region.
_FORM = re.compile(r"[a-z]{2,3}(-[a-z]{4})?(-([a-z]{2}|[0-9]{3}))?")
# Unions and private-use codes, which are valid in BCP 47 but name no country. xk is Kosovo.
_NO_COUNTRY = re.compile(r"-(eu|ez|un|aa|q[m-z]|x[^k]|zz)$")


@lru_cache(maxsize=1024)
def is_hreflang(code: str) -> bool:
    code = code.lower()
    if not _FORM.fullmatch(code) or _NO_COUNTRY.search(code):
        return code == "x-default"
    return Language.get(code, normalize=False).is_valid()
