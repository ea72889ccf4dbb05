"""Write providers.json from oembed.com's list, as npm's package oembed-providers has it.

npm pack oembed-providers && tar xzf oembed-providers-*.tgz
python -m meta_crawler.api.previews.make_providers package
"""

import json
import sys
from pathlib import Path

from meta_crawler.api.previews.providers import listed_pairs
from meta_crawler.net.urls import host_of

# These answer only with an access token, which users can give in an endpoint of their own.
_NEED_A_TOKEN = frozenset({"graph.facebook.com"})


def table_from(package: Path) -> str:
    """The text of providers.json, with a line for each endpoint."""
    endpoints: dict[str, set[str]] = {}
    for scheme, url in listed_pairs(json.loads((package / "providers.json").read_bytes())):
        if host_of(url) not in _NEED_A_TOKEN:
            endpoints.setdefault(url, set()).add(scheme.partition("://")[2])
    version = json.loads((package / "package.json").read_bytes())["version"]
    credit = f"From oembed.com's providers, version {version}, by Cal Henderson and contributors."
    licence = (package / "LICENSE").read_text("utf-8")
    rows = ",\n".join(
        f"{json.dumps(url)}:{json.dumps(sorted(schemes))}" for url, schemes in endpoints.items()
    )
    head = f'"credit":{json.dumps(credit)},\n"licence":{json.dumps(licence)}'
    return f'{{\n{head},\n"endpoints":{{\n{rows}\n}}\n}}\n'


if __name__ == "__main__":
    Path(__file__).with_name("providers.json").write_text(table_from(Path(sys.argv[1])), "utf-8")
