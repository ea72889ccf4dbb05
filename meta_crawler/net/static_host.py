"""Answer for a URL from a build folder, as static hosts do."""

import mimetypes
import os
from pathlib import Path
from typing import NamedTuple, Self
from urllib.parse import quote, unquote

from meta_crawler.errors import PageError
from meta_crawler.net import responses
from meta_crawler.net.headers import Headers
from meta_crawler.net.urls import origin_of, site_key

_INDEXES = ("index.html", "index.htm")
_IN_A_PATH = "/!$&'()*+,;=:@"
# What a system's own list may lack or name otherwise.
_MEDIA_TYPES = {
    ".html": "text/html",
    ".htm": "text/html",
    ".js": "text/javascript",
    ".css": "text/css",
    ".webmanifest": "application/manifest+json",
}


class Served(NamedTuple):
    """With a status of 404, `file` is a symbolic link that leads out of the folder."""

    status: int
    file: str | None = None
    location: str | None = None


class Answer(NamedTuple):
    """An HTTP answer whose body is still in its `file`."""

    status: int
    headers: Headers
    file: str | None = None

    def start(self, size: int) -> bytes:
        """The body's first bytes. Raises PageError."""
        if not (self.file and 200 <= self.status < 300):
            return b""
        try:
            with Path(self.file).open("rb") as opened:
                return opened.read(min(size, self.headers.content_length or 0))
        except OSError as error:
            raise PageError(f"cannot read the file: {error.strerror}") from None

    def body(self, limit: int) -> bytes:
        """The whole body. Raises PageError, also if it has more than `limit` bytes."""
        if (self.headers.content_length or 0) > limit:
            raise responses.too_large(limit, self.status)
        return self.start(limit)


class StaticHost:
    """Serves `folder` at `url`, which is one that `resolve` gave.

    Paths are text here, since pathlib would take longer than reading a page.
    """

    def __init__(self, folder: Path, url: str) -> None:
        self.folder = folder.resolve()
        self._root = str(self.folder).removesuffix(os.sep) + os.sep
        self._origin = origin_of(url)
        path = url.partition("#")[0].partition("?")[0].removeprefix(self._origin)
        parent, _, name = path.rpartition("/")
        self._prefix = parent if not name or name in _INDEXES else path
        self.url = f"{self._origin}{self._prefix}/"
        self._listings: dict[str, dict[str, os.DirEntry[str]]] = {}

    def __reduce__(self) -> tuple[type[Self], tuple[Path, str]]:
        return type(self), (self.folder, self.url)

    def answer(self, url: str) -> Answer | None:
        """What the host answers for `url`; None if the URL is not the folder's to answer."""
        if not (served := self.serve(url)):
            return None
        status, file, location = served
        headers = {"location": location} if location else {}
        if status == 200 and file:
            headers |= {"content-type": media_type_of(file), "content-length": str(_size_of(file))}
        return Answer(status, Headers.from_plain(headers), file)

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
        """The file or the redirect for `url`; None if the URL is not the folder's to answer."""
        origin = origin_of(url)
        path, mark, query = url.removeprefix(origin).partition("?")
        if site_key(url) != site_key(self.url) or not f"{path}/".startswith(f"{self._prefix}/"):
            return None
        if origin != self._origin:
            return Served(301, location=f"{self._origin}{path}{mark}{query}")
        within = unquote(path.removeprefix(self._prefix), errors="surrogateescape")
        *parents, name = within.split("/")
        place = self._root
        for parent in filter(None, parents):
            if not self._holds(place, parent):
                return Served(404)
            entry = self._listing(place)[parent]
            # By its real path, since a link may lead in a circle.
            place = (os.path.realpath(entry) if entry.is_symlink() else entry.path) + os.sep
        if path == self._prefix or (name and self._has_index(place, name)):
            return Served(301, location=f"{self._origin}{path}/{mark}{query}")
        for each in (name, f"{name}.html") if name else _INDEXES:
            if each in self._listing(place):
                entry = self._listing(place)[each]
                if not self._holds(place, each):
                    return Served(404, entry.path)
                if os.path.isfile(entry) if entry.is_symlink() else entry.is_file():  # noqa: PTH113
                    return Served(200, entry.path)
        return Served(404)

    def file_at(self, url: str) -> Path | None:
        served = self.serve(url)
        return Path(served.file) if served and served.file and served.status == 200 else None

    def url_of(self, file: str) -> str:
        """The URL by which a page of the folder is known."""
        path = file.removeprefix(self._root).replace(os.sep, "/")
        url = self.url + quote(os.fsencode(path), _IN_A_PATH)
        of_its_folder = f"{url.rpartition('/')[0]}/"
        return of_its_folder if self.serve(of_its_folder) == Served(200, file) else url

    def html_files(self) -> dict[str, int]:
        """The size of each that is neither hidden nor a symbolic link."""
        sizes = {}
        folders = [self._root]
        while folders:
            for name, entry in self._listing(folders.pop()).items():
                if name.startswith(".") or entry.is_symlink():
                    continue
                if entry.is_dir():
                    folders.append(entry.path + os.sep)
                elif name.lower().endswith((".html", ".htm")) and entry.is_file():
                    sizes[entry.path] = _size_of(entry.path)
        return sizes

    def _has_index(self, place: str, name: str) -> bool:
        if not self._holds(place, name):
            return False
        entry = self._listing(place)[name]
        may_be_folder = entry.is_symlink() or entry.is_dir()
        return may_be_folder and not self._listing(entry.path + os.sep).keys().isdisjoint(_INDEXES)

    def _holds(self, place: str, name: str) -> bool:
        if not (entry := self._listing(place).get(name)):
            return False
        return not entry.is_symlink() or f"{os.path.realpath(entry)}{os.sep}".startswith(self._root)

    def _listing(self, folder: str) -> dict[str, os.DirEntry[str]]:
        """Names are matched against listings, so that case counts on every file system."""
        if (listing := self._listings.get(folder)) is None:
            try:
                with os.scandir(folder) as entries:
                    listing = {entry.name: entry for entry in entries}
            except OSError:
                listing = {}
            self._listings[folder] = listing
        return listing


def _size_of(file: str) -> int:
    try:
        return os.stat(file).st_size  # noqa: PTH116
    except OSError:
        # Reading it will report that.
        return 0


def media_type_of(file: str | Path) -> str:
    name = os.fspath(file).rpartition(os.sep)[2]
    if known := _MEDIA_TYPES.get(name[name.rfind(".") :].lower()):
        return known
    kind, packing = mimetypes.guess_type(name)
    return kind if kind and not packing else "application/octet-stream"
