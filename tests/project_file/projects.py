"""A small shop, and the commands run in a folder that has a project file."""

import json

from tests.support import commands
from tests.support.site import page

SITE = "https://shop.example"
PRICE = '<span class="price">4</span>'
CHECKS = """
[[check]]
id = "price-missing"
urls = ["/shop/*"]
require = ".price"
severity = "error"
message = "No price"

[[check]]
id = "draft-title"
sql = "SELECT url, title AS value FROM pages WHERE title ILIKE '%draft%'"
message = "A draft is published"
"""


def shop():
    listed = ("/shop/tea.html", "/shop/cup.html", "/archive/2019.html", "/about.html")
    return {
        "/": page(*listed, title="Shop"),
        "/shop/tea.html": page("/", title="Tea", body=PRICE),
        "/shop/cup.html": page("/", "/gone.html", title="Cup"),
        "/archive/2019.html": page("/", "/lost.html", title="In 2019"),
        "/about.html": page("/", "/archive/2018.html", title="Draft: about us"),
    }


def write(folder, text, name="meta-crawler.toml"):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / name).write_text(text, encoding="utf-8")
    return folder / name


def command(folder, *words, **details):
    return commands.run(*commands.META_CRAWLER, *words, cwd=folder, **details)


def found(findings, *rules):
    """The rule and the path of each finding, or of those of these rules."""
    if isinstance(findings, commands.Run):
        findings = json.loads(findings.out)["findings"]
    pairs = ((each["rule"], commands.path_of(each["url"])) for each in findings)
    return sorted(pair for pair in pairs if not rules or pair[0] in rules)
