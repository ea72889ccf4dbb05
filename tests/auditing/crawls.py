"""Records made from real HTML: a well-made page, and ways to spoil it."""

import orjson

from meta_crawler import from_string
from meta_crawler.records.migration import code_of_old_message
from meta_crawler.records.types import new_record
from tests.support.commands import ROOT

PICTURE = (ROOT / "examples/site/images/peat.png").read_bytes()
SITE = "https://almanac.invalid"
MONDAY, TUESDAY, WEDNESDAY = (f"2027-01-0{day}T02:00:00.000Z" for day in (4, 5, 6))


def meta(name, content):
    return f'<meta {"property" if name.startswith("og:") else "name"}="{name}" content="{content}">'


def canonical(path):
    return f'<link rel="canonical" href="{SITE}{path}">'


def hreflang(*pairs):
    return "".join(
        f'<link rel="alternate" hreflang="{code}" href="{SITE}{path}">' for code, path in pairs
    )


def html(path="/", **changes):
    """A faultless page. Each keyword replaces one of its tags, or with "" removes it."""
    summary = f"What the page at {path} has to say about moss, birds and the black water of a bog."
    parts = {
        "html": '<html lang="en">',
        "title": f"<title>The page at {path} | The Bog Almanac</title>",
        "description": meta("description", summary),
        "canonical": canonical(path),
        "icon": '<link rel="icon" href="/icon.png">',
        "og_title": meta("og:title", f"The page at {path}"),
        "og_description": meta("og:description", summary),
        "og_type": meta("og:type", "website"),
        "og_image": meta("og:image", f"{SITE}/card.png"),
        "og_url": meta("og:url", SITE + path),
        "card": meta("twitter:card", "summary_large_image"),
        "extra": "",
        "h1": "<h1>A heading</h1>",
        "body": "<p>Some text.</p>",
    }
    assert changes.keys() <= parts.keys()
    return "<!doctype html>" + "".join((parts | changes).values())


def page(path="/", *, at=MONDAY, start="/", record=(), **changes):
    made = from_string(html(path, **changes), url=SITE + path)
    return _crawled(made, at, start) | {"status": 200} | dict(record)


def failed(path, status=404, error=None, *, at=MONDAY, **record):
    made = _crawled(new_record(SITE + path, status), at, "/")
    error = error or f"HTTP {status}"
    return made | {"error": error, "error_code": code_of_old_message(error)} | record


def _crawled(record, at, start):
    route = {"depth": 1, "found_by": "link", "referrer": SITE + start}
    is_start = record["url"] == SITE + start
    return record | {"start_url": SITE + start, "crawled_at": at} | ({} if is_start else route)


def with_image(path="/", *, at=MONDAY, tags=(), **facts):
    image = {"url": f"{SITE}/card.png", "checked": True, "status": 200, "error": None}
    image |= {"type": "image/png", "bytes": 90_000, "width": 1200, "height": 630}
    return page(path, at=at, record={"images": [image | facts]}, **dict(tags))


def feed(records):
    return b"[\n" + b",\n".join(map(orjson.dumps, records)) + b"\n]\n"


def on_hosts_of_their_own(cases):
    """A feed in which each list of records is a site, so that one command serves them all."""
    return b"".join(
        orjson.dumps(record).replace(b"almanac.invalid", b"almanac%d.invalid" % number) + b"\n"
        for number, records in enumerate(cases)
        for record in records
    )


def of_case(number, items):
    """Those of the output's items that are about one of those sites, as if it were `SITE`."""
    host = f"almanac{number}.invalid"
    ours = [item for item in items if f"{host}/" in item["url"]]
    return orjson.loads(orjson.dumps(ours).replace(host.encode(), b"almanac.invalid"))


def news(output):
    """The lists of `diff --json` that are not empty, each item as its path and its subject."""
    return {
        name: [
            " ".join([item["url"].removeprefix(SITE), item.get("rule") or item.get("field", "")])
            for item in items
        ]
        for name, items in output.items()
        if isinstance(items, list) and items and name not in ("causes", "warnings")
    }
