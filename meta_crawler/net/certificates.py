"""The certificate authorities to trust: those that requests would, and those that OpenSSL would."""

import os
import re
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import IO

from meta_crawler.errors import OptionError

_VARIABLES = ("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "SSL_CERT_FILE", "SSL_CERT_DIR")
_CERTIFICATE = re.compile(rb"-----BEGIN [A-Z ]*CERTIFICATE-----[^-]+-----END [A-Z ]+-----")
# How OpenSSL names the certificates in a folder.
_HASHED_NAME = "????????.[0-9]"


def bundle_path() -> str:
    """One file with them all, since libcurl keeps a lone file parsed between connections."""
    bundle = _bundle(*map(os.environ.get, _VARIABLES))
    return f"/proc/self/fd/{bundle.fileno()}" if sys.platform == "linux" else bundle.name


@cache
def _bundle(requests: str | None, curl: str | None, *_: str | None) -> IO[bytes]:
    import ssl

    import certifi

    named = Path(requests or curl or certifi.where())
    try:
        found = _read(named)
    except OSError as error:
        variable = _VARIABLES[0 if requests else 1]
        raise OptionError(f"{variable}: cannot read {named}: {error.strerror}") from None
    system = ssl.get_default_verify_paths()
    for place in filter(None, (system.cafile, system.capath)):
        with suppress(OSError):
            found += _read(Path(place))
    if sys.platform == "win32":
        trusted = ssl.create_default_context().get_ca_certs(binary_form=True)
        found += [ssl.DER_cert_to_PEM_cert(each).encode() for each in trusted]
    bundle = _new_file()
    bundle.write(b"\n".join(dict.fromkeys(found)) + b"\n")
    bundle.flush()
    return bundle


def _read(place: Path) -> list[bytes]:
    files = filter(Path.exists, place.glob(_HASHED_NAME)) if place.is_dir() else [place]
    return [found for file in files for found in _CERTIFICATE.findall(file.read_bytes())]


def _new_file() -> IO[bytes]:
    if sys.platform == "linux":
        # In memory: it needs no writable folder, and no kill leaves it behind.
        return os.fdopen(os.memfd_create("certificates"), "wb")
    import atexit
    import tempfile

    file = tempfile.NamedTemporaryFile(suffix=".pem", delete=False)  # noqa: SIM115
    atexit.register(os.unlink, file.name)
    atexit.register(file.close)
    return file
