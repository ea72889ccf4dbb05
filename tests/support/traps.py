"""Sites without end, and large real ones that look like them.

Each is a function from a path with its query to HTML, or to None for a 404. A real page's title
starts with "Real".
"""

import random
import re
from datetime import date, timedelta
from urllib.parse import parse_qsl

from tests.support.site import page

NOINDEX = "<meta name=robots content=noindex>"
_LETTERS = str.maketrans("0123456789-/", "bcdfghklmnae")
FACETS = {
    name: [f"{name}{letter}" for letter in "abcdefgh"]
    for name in ("brand", "colour", "cut", "fabric", "size", "style")
}


def own_words(subject):
    return f"About {str(subject).translate(_LETTERS)}x"


def real(subject, *links, **details):
    return page(*links, title=f"Real {own_words(subject)}", body=own_words(subject), **details)


def numbers(path):
    return [int(number) for number in re.findall(r"(?<!\d)-?\d+", path)]


def canonical(url):
    return f'<link rel=canonical href="{url}">'


def with_home(*doors):
    def decorate(answer):
        return lambda path: real("home", *doors) if path == "/" else answer(path)

    return decorate


def neighbours(year, month):
    return [(y, m + 1) for y, m in (divmod(year * 12 + month - 1 + s, 12) for s in (-1, 1))]


def archive(first, last, stories):
    """Months and days that only list, each linked from the one after it."""

    @with_home(f"/{last:%Y/%m}/")
    def answer(path):
        year, month, *rest = numbers(path)
        if len(rest) == 2:
            return real(path)
        if rest:
            return page(*(f"{n}.html" for n in range(stories)), title=f"Real day {path}")
        days = (date(year, month, 1) + timedelta(n) for n in range(31))
        months = (m for m in neighbours(year, month) if first <= date(*m, 1) <= last)
        links = [f"{day.day:02}/" for day in days if day.month == month]
        return page(*links, *(f"/{y}/{m:02}/" for y, m in months), title=f"Real month {path}")

    return answer


@with_home("/comic/2020-01-01")
def comic(path):
    """Its pages differ only in their date and their picture."""
    day = date.fromisoformat(path[-10:])
    days = (day + timedelta(step) for step in (-1, 1))
    links = (f"/comic/{d}" for d in days if 0 <= (d - date(2020, 1, 1)).days < 1500)
    picture = f'<img src="/resize?file={day}.png&w=600">'
    return page(*links, title=f"Real comic of {day:%A %d %B %Y}", body=picture)


@with_home("/1/")
def numbered(path):
    return real(path, f"/{min(numbers(path)[0] + 1, 3000)}/")


@with_home("/rates/1")
def rates(path):
    (n,) = numbers(path)
    cells = "".join(f"<td>{n * k / 100:.2f}" for k in (101, 257, 389, 523))
    return page(f"/rates/{min(n + 1, 1500)}", title="Real rates", body=f"<table>{cells}</table>")


@with_home("/list?page=1")
def catalogue(path):
    """Every page of the list names the first as canonical."""
    (n,) = numbers(path)
    if path.startswith("/item"):
        return real(n)
    links = [f"/item?id={n}", f"/list?page={min(n + 1, 1200)}"]
    return page(*links, title="Real list", head=canonical("/list?page=1"))


@with_home("/index?all=1")
def hub(path):
    if path.startswith("/index"):
        links = (f"/wiki/{own_words(n)[6:]}" for n in range(2000))
        return page(*links, title="Real index", head=canonical("/"))
    return real(path)


@with_home("/p?n=1")
def staging(path):
    head = NOINDEX + canonical(f"https://live.test{path}")
    return real(path, f"/p?n={min(numbers(path)[0] + 1, 1200)}", head=head)


def hidden_staging(path):
    return staging(path).replace("<body>", f"{NOINDEX}<body>")


@with_home("/p/1")
def all_canonical_to_home(path):
    return real(path, f"/p/{min(numbers(path)[0] + 1, 1200)}", head=canonical("/"))


@with_home("/p/0")
def variants(path):
    """Only 150 of its pages have a text of their own."""
    (n,) = numbers(path)
    return real(n % 150, *(f"/p/{k}" for k in range(n * 8 + 1, min(n * 8 + 9, 3000))))


@with_home("/draw/2026-01-01")
def lottery(path):
    day = date.fromisoformat(path[-10:])
    before = max(day - timedelta(3), date(2026, 1, 1) - timedelta(3 * 1199))
    balls = "".join(f"<li>{n}" for n in random.Random(path).sample(range(1, 50), 6))
    return page(f"/draw/{before}", title=f"Real draw of {day:%d %B %Y}", body=f"<ul>{balls}</ul>")


@with_home("/list")
def hidden_pager(path):
    """The first 60 pages of the list have products that are also linked from elsewhere."""
    (n,) = numbers(path) or [1]
    if path.startswith("/item"):
        return real(n, f"/item/{min(n + 1, 60)}")
    links = [f"/item/{n}", f"/list?page={min(n + 1, 90)}"]
    return page(*links, title="Real list", head=NOINDEX if "?" in path else "")


def members_area(address):
    @with_home("/members/")
    def answer(path):
        (n,) = numbers(path) or [0]
        links = (address.format(k) for k in range(n * 300 + 1, min(n * 300 + 301, 1500)))
        return page(*links, title="Real members' area", head=NOINDEX, body=own_words(n))

    return answer


@with_home(*(f"/show?id={n}&as=print" for n in range(300)), "/show?id=1&as=story")
def one_kind_is_indexable(path):
    return real(path, head=NOINDEX + canonical("/") if "print" in path else "")


@with_home(*(f"/post/{own_words(n)[6:]}/" for n in range(200)))
def blog_with_forms(path):
    """Each post has links to reply, to see its history and to review it."""
    address, _, query = path.partition("?")
    if address == "/wiki":
        name = dict(parse_qsl(query))["title"]
        return page(
            title=f"History of {name}", head=NOINDEX, body=own_words(len(path) + hash(path))
        )
    if address == "/review":
        return page(head=NOINDEX, body=f"Review: {own_words(numbers(path)[0])}")
    name = address.split("/")[2]
    n = [own_words(n)[6:] for n in range(200)].index(name)
    links = [f"?reply={n}", f"?reply={n + 500}", f"/wiki?title={name}", f"/review?of={n}"]
    if query:
        return page(*links, title="Reply", head=canonical(address), body=own_words(n))
    return real(n, *links)


@with_home("/p1.html")
def numbered_tree(path):
    (n,) = numbers(path)
    links = (f"/p{k}.html" for k in range(n * 3 - 1, min(n * 3 + 2, 1500)))
    return page(*links, title=f"Real page {n}")


@with_home("/parts?page=1")
def parts(path):
    (n,) = numbers(path)
    if path.startswith("/part/"):
        return page(title=f"Real part {n}")
    links = (f"/part/{500_000 + n * 10 + k}" for k in range(10))
    return page(*links, f"?page={min(n + 1, 120)}", title=f"Real parts, page {n}")


def gallery(picture):
    @with_home("/photo/1")
    def answer(path):
        (n,) = numbers(path)
        return page(str(min(n + 1, 900)), title="Real photo", body=picture.format(n))

    return answer


def shop(names_canonical=True, pages=1):
    """Each page of the list has ten products, and one more shows only under two filters."""

    @with_home("/shop")
    def answer(path):
        if path.startswith("/shop/"):
            return real(path, "/shop")
        chosen = dict(parse_qsl(path.partition("?")[2]))
        number = int(chosen.pop("page", 1))
        others = [chosen | {name: value} for name in FACETS for value in FACETS[name]]
        others += [chosen | {"page": number + 1}] if number < pages else []
        shown = range(number * 10, number * 10 + 10)
        shown = [n for n in shown if not chosen or (n + len(path)) % 3]
        shown += [0] if chosen == {"brand": "branda", "size": "sizeb"} else []
        tiles = "".join(f"<li><a href=/shop/{own_words(n)[6:]}>{own_words(n)}</a>" for n in shown)
        return page(
            *("/shop?" + "&".join(f"{k}={each[k]}" for k in sorted(each)) for each in others),
            title=f"Shop: {', '.join(chosen.values())}" if "?" in path else "Real shop",
            head=canonical("/shop") if names_canonical else "",
            body=f"{len(shown)} results<ul>{tiles}</ul>",
        )

    return answer


@with_home("/shop/")
def path_facets(path):
    if path.startswith("/shop/item-"):
        return real(path)
    chosen = set(path.split("/")[2:-1])
    values = (value for values in FACETS.values() for value in values)
    links = [f"/shop/{'/'.join(sorted(chosen | {value}))}/" for value in values]
    links += [f"/shop/item-{max(chosen)}"] if "branda" in chosen and len(chosen) == 2 else []
    return page(*links, title=f"Shop: {' '.join(sorted(chosen))}", head=canonical("/shop/"))


@with_home("/cal/2026/01/")
def months_and_days(path):
    year, month, *day = numbers(path)
    days = () if day else (f"{n:02}/" for n in range(1, 29))
    shown = date(year, month, *day or [1])
    links = (f"/cal/{y}/{m:02}/" for y, m in neighbours(year, month))
    return page(*links, *days, title=f"{shown:%A, %d %B %Y}", body=f"No events in {shown:%B %Y}")


@with_home("/agenda?on=2026-01-01")
def sparse_agenda(path):
    """An event on every 20th day of four years, and nothing before or after."""
    if path.startswith("/event"):
        return real(path)
    today = date.fromisoformat(path[-10:])
    days = (today - date(2026, 1, 1)).days
    events = [f"/event/{days}"] if days in range(0, 1460, 20) else []
    return page(*events, *(f"/agenda?on={today + timedelta(step)}" for step in (-1, 1)))


@with_home("/blog/page/1")
def pager_that_runs_dry(path):
    (n,) = numbers(path)
    return real(n, f"{n + 1}") if n <= 300 else page(f"{n + 1}", body=f"Page {n}: no posts")


@with_home("/s?n=0")
def counter_with_noise(path):
    (n,) = numbers(path)
    chance = random.Random(n)
    teasers = "".join(f"<li>{own_words(k)}" for k in chance.sample(range(30), 3))
    body = f"<ul>{teasers}</ul><p>Request {chance.randbytes(8).hex()}<p>Made in {n / 7:.2f} s"
    body += f"<img src=/pixel.gif?r={chance.random()}>"
    return page(f"/s?n={n - 1}", f"/s?n={n + 1}", body=body)


@with_home("/page/1")
def pager_with_a_window(path):
    n = numbers(path)[0]
    ahead = (f"/page/{n + step}" for step in (1, 2, 3, 10, 50))
    return page(*ahead, f"/print/{n}", title=f"Page {n}")


@with_home("/search?q=a")
def search_not_indexed(path):
    return page(f"{path}a", f"{path}b", head=NOINDEX, body=own_words(hash(path)))


@with_home(*(f"/room/{own_words(n)[6:]}/" for n in range(60)))
def rooms(path):
    if not (shown := numbers(path)):
        return real(path, "week/0")
    return page(*(str(shown[0] + step) for step in (-1, 1)), title="Free all week")


# The number of real pages, and the site.
REAL = {
    "news by month, day and story": (4455, archive(date(2021, 1, 1), date(2026, 12, 1), 1)),
    "an archive of 1965": (743, archive(date(1965, 1, 1), date(1965, 12, 1), 1)),
    "a daily comic": (1501, comic),
    "/1/ to /3000/": (3001, numbered),
    "tables of figures": (1501, rates),
    "a long list that is canonical to its first page": (2401, catalogue),
    "a large index that is canonical to the home page": (2002, hub),
    "a catalogue whose pages share their text": (3001, variants),
    "a tree of pages that differ in their number": (1500, numbered_tree),
    "a list of parts that differ in their number": (1321, parts),
    "a gallery of backgrounds": (901, gallery('<div style="background:url(/{}.jpg)"></div>')),
    "a lazy gallery": (901, gallery("<img src=/wait.gif data-lazy-src=/{}.jpg>")),
    "lottery results": (1201, lottery),
    "a noindex pager": (181, hidden_pager),
    "a members' area": (1501, members_area("/members/{}/")),
    "a members' area by query": (1501, members_area("/members/read?id={}")),
    "a family that is indexable under one setting": (302, one_kind_is_indexable),
    "a staging site": (1201, hidden_staging),
    "a site that is canonical to its home page": (1201, all_canonical_to_home),
}
ENDLESS = {
    "facets, canonical to the list": (13, shop()),
    "facets without a canonical": (13, shop(names_canonical=False)),
    "facets and a pager": (303, shop(pages=30)),
    "facets in the path": (48, path_facets),
    "months and days": (1, months_and_days),
    "a calendar for each room": (61, rooms),
    "a sparse agenda": (74, sparse_agenda),
    "a pager that runs dry": (301, pager_that_runs_dry),
    "a counter with teasers and a request id": (1, counter_with_noise),
    "an empty pager that links ahead": (1, pager_with_a_window),
    "a search that is not indexed": (1, search_not_indexed),
    "a growing path": (1, with_home("/loop/")(lambda path: page("more/", body=path))),
    "a branching path": (1, with_home("/x/")(lambda path: page("a/", "b/", "c/", body=path))),
    "a growing query": (1, with_home("/f?x=1")(lambda path: page(f"{path}&a=1", f"{path}&b=1"))),
}
