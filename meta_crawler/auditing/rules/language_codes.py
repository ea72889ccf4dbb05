"""Which hreflang codes exist. Their form alone would let en-UK and jp through."""

import re
from functools import lru_cache

# Google takes less than BCP 47 does: an ISO 639-1 language, perhaps an ISO 15924 script, and
# perhaps an ISO 3166-1 alpha-2 country. So es-419 and fil are not understood.
_FORM = re.compile(r"[a-z]{2}(-[a-z]{4})?(-[a-z]{2})?")
# Valid in BCP 47, but reserved, withdrawn or for private use in ISO 3166-1. xk is Kosovo.
_NO_COUNTRY = re.compile(
    r"-(ac|cp|cq|dg|ea|eu|ez|fx|ic|su|ta|un|an|bu|cs|dd|nt|tp|yd|yu|zr|aa|q[m-z]|x[^k]|zz)$"
)


@lru_cache(maxsize=1024)
def is_hreflang(code: str) -> bool:
    code = code.lower()
    if not _FORM.fullmatch(code) or _NO_COUNTRY.search(code):
        return code == "x-default"
    # Most sites have no hreflang, and need not wait for this.
    from langcodes import Language

    return Language.get(code, normalize=False).is_valid()
