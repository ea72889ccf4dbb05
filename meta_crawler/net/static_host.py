"""Answer for a URL from a build folder, as its host would."""

import mimetypes
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, Self
from urllib.parse import quote, unquote

from meta_crawler.errors import PageError
from meta_crawler.net import responses
from meta_crawler.net.headers import Headers
from meta_crawler.net.hosts.files import FolderFiles, size_of
from meta_crawler.net.hosts.routes import IN_A_PATH, Route, Routes
from meta_crawler.net.hosts.table import HOSTS, HostName
from meta_crawler.net.urls import origin_of, resolve, site_key, without_fragment

_INDEXES = ("index.html", "index.htm")
_ASSET = re.compile(r"\.(?!html?$)[a-z0-9]{2,5}$", re.IGNORECASE)
# What a system's own list may lack or name otherwise.
_MEDIA_TYPES = {
    ".html": "text/html",
    ".htm": "text/html",
    ".js": "text/javascript",
    ".css": "text/css",
    ".webmanifest": "application/manifest+json",
}


class Served(NamedTuple):
    """With a status of 404, `file` is a symbolic link that leads out of the folder.

    With a status of 200, `location` is the URL of which this one is only another spelling.
    """

    status: int
    file: str | None = None
    location: str | None = None


class Answer(NamedTuple):
    """An HTTP answer whose body is still in its `file`."""

    status: int
    headers: Headers
    file: str | None = None
    # The URL of which this one is only another spelling.
    same_as: str | None = None

    def start(self, size: int) -> bytes:
        """The body's first bytes. Raises PageError."""
        if not (self.file and 200 <= self.status < 300):
            return b""
        try:
            with open(self.file, "rb", buffering=0) as opened:  # noqa: PTH123
                is_whole = size >= (self.headers.content_length or 0)
                return opened.readall()[:size] if is_whole else opened.read(size)
        except OSError as error:
            raise PageError(f"cannot read the file: {error.strerror}") from None

    def body(self, limit: int) -> bytes:
        """The whole body. Raises PageError, also if it has more than `limit` bytes."""
        if (self.headers.content_length or 0) > limit:
            raise responses.too_large(limit, self.status)
        return self.start(limit)


class StaticHost:
    """Serves `folder` at `url`, which is one that `resolve` gave. Raises OptionError."""

    def __init__(self, folder: Path, url: str, name: HostName | None = None) -> None:
        self.folder, self._given = folder.resolve(), (folder, name)
        self.files = FolderFiles(self.folder)
        self._origin = origin_of(url)
        path = url.partition("#")[0].partition("?")[0].removeprefix(self._origin)
        parent, _, last = path.rpartition("/")
        self._prefix = parent if not last or last in _INDEXES else path
        self.url = f"{self._origin}{self._prefix}/"
        self._host = HOSTS[name].for_build(folder)
        self.routes: list[Route] = []
        for file in self._host.rule_files(folder):
            from meta_crawler.net.hosts.rule_files import RuleFile

            rules = RuleFile(file, self._host, self.url)
            self._host = rules.host
            self.routes += rules.routes
        strict = self._host.is_strict
        self._rules = Routes([it for it in self.routes if it.status], minds_slash=strict)
        self._headers = Routes([it for it in self.routes if it.headers], minds_slash=strict)
        self._script_paths = self._host.script_paths(folder)

    def __reduce__(self) -> tuple[type[Self], tuple[Path, str, HostName | None]]:
        return type(self), (self._given[0], self.url, self._given[1])

    def answer(self, url: str) -> Answer | None:
        """What the host answers for `url`; None if the URL is not the folder's to answer."""
        if not (served := self.serve(url)):
            return None
        status, file, location = served
        if status != 200 or not file:
            headers = {"location": location} if location else {}
            return Answer(status, Headers.from_plain(headers), None if location else file)
        headers = {"content-type": media_type_of(file)} | self._added_headers(url)
        headers["content-length"] = str(size_of(file))
        return Answer(status, Headers.from_plain(headers), file, location)

    def follow(self, url: str) -> tuple[str, Answer | None]:
        """Where the redirects from `url` end, and the answer there. Raises RedirectError."""
        passed: list[str] = []
        while (answer := self.answer(url)) and (
            target := responses.redirect_target(url, answer.status, answer.headers)
        ):
            passed.append(url)
            responses.check_redirect(passed, target, answer.status)
            url = target
        return url, answer

    def serve(self, url: str) -> Served | None:
        """The file or the redirect for `url`; None if it is elsewhere or a script answers it."""
        origin = origin_of(url)
        path, mark, query = without_fragment(url).removeprefix(origin).partition("?")
        if site_key(url) != site_key(self.url) or not f"{path}/".startswith(f"{self._prefix}/"):
            return None
        if origin != self._origin:
            return Served(301, location=f"{self._origin}{path}{mark}{query}")
        served = self._from_files(path, mark + query)
        is_missing = served.status == 404 and not served.file
        if is_missing and (spelled := self._host.with_its_slash(path)) != path:
            return Served(self._host.statuses[0], location=f"{origin}{spelled}{mark}{query}")
        is_unknown = f"{path}/".startswith(self._script_paths)
        for route, target in self._rules.matching(path, query):
            if route.problem:
                # A later rule says what all other visitors get.
                is_unknown |= bool(route.source and not route.source.pattern)
            elif not (route.is_forced or is_missing):
                return served
            elif not (is_unknown and route.status == 404):
                return self._by_rule(route, url, target)
        return None if is_missing and is_unknown else served

    def _by_rule(self, route: Route, url: str, written: str) -> Served | None:
        assert route.status
        assert route.source
        target = resolve(written, url)
        if route.status >= 400:
            return Served(route.status)
        if route.status >= 300:
            return Served(route.status, location=target) if target else None
        if not target or origin_of(target) != self._origin:
            return None
        path = without_fragment(target).removeprefix(self._origin).partition("?")[0]
        if not (file := self._from_files(path, "").file):
            return None if f"{path}/".startswith(self._script_paths) else Served(404)
        if route.source.pattern and route.has_fixed_target:
            # A single-page app decides what is there, and is no picture or style sheet.
            return Served(404) if _ASSET.search(url.partition("?")[0]) else None
        return Served(200, file) if self.files.is_inside(file) else Served(404, file)

    def _from_files(self, path: str, query: str) -> Served:
        """The answer by the host's spellings alone. A redirect has its file too."""
        within = unquote(path.removeprefix(self._prefix), errors="surrogateescape")
        files, stem, spelling = self.files, path, 0
        for number, ending in ((1, "/"), (3, "/index.html"), (2, ".html")):
            if within.endswith(ending):
                within, stem, spelling = within.removesuffix(ending), path[: -len(ending)], number
                break
        *parents, name = within.split("/")
        place: str | None = files.root
        for parent in filter(None, parents):
            place = place and files.folder(place, parent)
        if spelling == 0 and (plain := files.file(place, name)):
            code, entry = "f", plain
        else:
            page = files.file(place, f"{name}.html") if name else None
            index = files.file(place and files.folder(place, name) if name else place, *_INDEXES)
            spellings = self._host.spellings
            row = spellings.both if page and index else spellings.file if page else spellings.folder
            code = row[spelling]
            # The root has no spelling without its slash.
            code = code if stem or code != "-" else "/" if spelling == 3 else "i"
            found = index or page if code in "iI/" else page or index
            is_other_index = spelling == 3 and found and found.name != "index.html"
            if not found or code == "x" or is_other_index:
                return Served(404)
            entry = found
        if entry.is_symlink() and not files.is_inside(entry.path):
            return Served(404, entry.path)
        if code in "fi":
            return Served(200, entry.path)
        location = f"{self._origin}{stem}{'/' if code in '/I' else ''}{query}"
        return Served(200 if code in "FI" else self._host.statuses[0], entry.path, location)

    def _added_headers(self, url: str) -> dict[str, str]:
        added: dict[str, str] = {}
        for route, _ in self._headers.matching(url.removeprefix(self._origin).partition("?")[0]):
            for written, value in () if route.problem else route.headers:
                if value is None:
                    added.pop(written.lower(), None)
                else:
                    earlier = added.get(name := written.lower())
                    added[name] = f"{earlier}, {value}" if earlier else value
        return added

    def faulty_rules(self) -> Iterator[tuple[Route, str, str | None]]:
        """Each rule that cannot be applied or leads nowhere, its URL, and what it ends in."""
        for route in self.routes:
            url = resolve(route.written, self.url) or self.url
            if route.problem:
                yield route, url, None
            elif route.status and route.status < 400:
                target = self._sure_target(route) or ""
                try:
                    last, answer = self.follow(target) if target else (target, None)
                except PageError:
                    yield route, url, "redirects without end"
                    continue
                if answer and answer.status == 404:
                    yield route, url, f"{last} answers 404"

    def _sure_target(self, route: Route) -> str | None:
        """A rule's target or, if that has placeholders, a folder in it that nothing can serve."""
        target = resolve(route.target_start, self.url)
        if route.has_fixed_target or not target:
            return target
        parent = target.rpartition("/")[0]
        path = unquote(parent.removeprefix(self._origin))
        if "?" in target or not parent.startswith(self.url):
            return None
        is_ruled = self._rules.has_any_under(path)
        is_there = os.path.isdir(self.files.root + unquote(parent.removeprefix(self.url)))  # noqa: PTH112
        return None if is_ruled or is_there else parent

    def file_at(self, url: str) -> Path | None:
        served = self.serve(url)
        return Path(served.file) if served and served.file and served.status == 200 else None

    def url_of(self, file: str) -> str:
        """The URL by which a page of the folder is known."""
        path = file.removeprefix(self.files.root).replace(os.sep, "/")
        url = self.url + quote(os.fsencode(path), IN_A_PATH)
        folder, bare = url.rpartition("/")[0], url.removesuffix(".html")
        spellings = (f"{folder}/", url, bare, f"{bare}/", max(folder, self.url, key=len))
        return next((it for it in spellings if self.serve(it) == Served(200, file)), url)


def media_type_of(file: str | Path) -> str:
    name = os.fspath(file).rpartition(os.sep)[2]
    if known := _MEDIA_TYPES.get(name[name.rfind(".") :].lower()):
        return known
    kind, packing = mimetypes.guess_type(name)
    return kind if kind and not packing else "application/octet-stream"
