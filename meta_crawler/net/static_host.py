"""Answer for a URL from a build folder, as static hosts do."""

import mimetypes
import os
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple, Self
from urllib.parse import quote, unquote

from meta_crawler.net.urls import origin_of, site_key

_INDEXES = ("index.html", "index.htm")
_IN_A_PATH = "/!$&'()*+,;=:@"
# What a system's own list may lack or name otherwise.
_MEDIA_TYPES = {".html": "text/html", ".htm": "text/html", ".js": "text/javascript"}


class Served(NamedTuple):
    """With a status of 404, `file` is a symbolic link that leads out of the folder."""

    status: int
    file: Path | None = None
    location: str | None = None


class StaticHost:
    """Serves `folder` at `url`, which is one that `resolve` gave."""

    def __init__(self, folder: Path, url: str) -> None:
        self.folder = folder.resolve()
        self._origin = origin_of(url)
        path = url.partition("#")[0].partition("?")[0].removeprefix(self._origin)
        parent, _, name = path.rpartition("/")
        self._prefix = parent if not name or name in _INDEXES else path
        self.url = f"{self._origin}{self._prefix}/"
        # Names are matched against listings, so that case counts on every file system.
        self._names_in: Callable[[Path], frozenset[str]] = cache(_names_in)

    def __reduce__(self) -> tuple[type[Self], tuple[Path, str]]:
        return type(self), (self.folder, self.url)

    def serve(self, url: str) -> Served | None:
        """None for a URL that is not the folder's to answer."""
        path, mark, query = url.removeprefix(origin_of(url)).partition("?")
        if site_key(url) != site_key(self.url) or not f"{path}/".startswith(f"{self._prefix}/"):
            return None
        if origin_of(url) != self._origin:
            return Served(301, location=f"{self._origin}{path}{mark}{query}")
        *parents, name = unquote(path.removeprefix(self._prefix), errors="surrogateescape").split(
            "/"
        )
        place = self.folder
        for parent in filter(None, parents):
            if not self._holds(place, parent):
                return Served(404)
            place /= parent
        if path == self._prefix or (name and self._has_index(place, name)):
            return Served(301, location=f"{self._origin}{path}/{mark}{query}")
        for each in (name, f"{name}.html") if name else _INDEXES:
            if each in self._names_in(place):
                if not self._holds(place, each):
                    return Served(404, place / each)
                if (place / each).is_file():
                    return Served(200, place / each)
        return Served(404)

    def file_at(self, url: str) -> Path | None:
        served = self.serve(url)
        return served.file if served and served.status == 200 else None

    def url_of(self, file: Path) -> str:
        url = self.url + quote(os.fsencode(file.relative_to(self.folder).as_posix()), _IN_A_PATH)
        of_its_folder = f"{url.rpartition('/')[0]}/"
        return of_its_folder if self.file_at(of_its_folder) == file else url

    def html_files(self) -> Iterator[Path]:
        """Those that are neither hidden nor symbolic links."""
        for parent, folders, names in os.walk(self.folder):
            folders[:] = [name for name in folders if not name.startswith(".")]
            files = (Path(parent, name) for name in names if not name.startswith("."))
            yield from (
                file
                for file in files
                if file.suffix in (".html", ".htm") and file.is_file() and not file.is_symlink()
            )

    def _has_index(self, place: Path, name: str) -> bool:
        return self._holds(place, name) and not self._names_in(place / name).isdisjoint(_INDEXES)

    def _holds(self, place: Path, name: str) -> bool:
        if name not in self._names_in(place):
            return False
        entry = place / name
        return not entry.is_symlink() or Path(os.path.realpath(entry)).is_relative_to(self.folder)


def _names_in(folder: Path) -> frozenset[str]:
    try:
        return frozenset(entry.name for entry in folder.iterdir())
    except OSError:
        return frozenset()


def media_type_of(file: Path) -> str:
    if known := _MEDIA_TYPES.get(file.suffix.lower()):
        return known
    kind, packing = mimetypes.guess_type(file.name)
    return kind if kind and not packing else "application/octet-stream"
