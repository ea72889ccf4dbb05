"""The files of a build folder. Paths are text, since pathlib would take longer than a page."""

import os
from pathlib import Path


class FolderFiles:
    def __init__(self, folder: Path) -> None:
        self.root = str(folder).removesuffix(os.sep) + os.sep
        self._listings: dict[str, dict[str, os.DirEntry[str]]] = {}

    def folder(self, parent: str, name: str) -> str | None:
        """The path of a folder in `parent`, with a separator at its end."""
        if not (entry := self._listing(parent).get(name)):
            return None
        if not entry.is_symlink():
            return entry.path + os.sep if entry.is_dir() else None
        # By its real path, since a link may lead in a circle.
        return os.path.realpath(entry) + os.sep if self.is_inside(entry.path) else None

    def file(self, parent: str | None, *names: str) -> os.DirEntry[str] | None:
        """The first of these files that `parent` has. It may be a link that leads outside."""
        listing = self._listing(parent) if parent else {}
        for entry in filter(None, map(listing.get, names)):
            if os.path.isfile(entry) if entry.is_symlink() else entry.is_file():  # noqa: PTH113
                return entry
        return None

    def is_inside(self, path: str) -> bool:
        return f"{os.path.realpath(path)}{os.sep}".startswith(self.root)

    def html_files(self) -> dict[str, int]:
        """The size of each that is neither hidden nor a symbolic link."""
        sizes = {}
        folders = [self.root]
        while folders:
            for name, entry in self._listing(folders.pop()).items():
                if name.startswith(".") or entry.is_symlink():
                    continue
                if entry.is_dir():
                    folders.append(entry.path + os.sep)
                elif name.lower().endswith((".html", ".htm")) and entry.is_file():
                    sizes[entry.path] = size_of(entry.path)
        return sizes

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


def size_of(file: str) -> int:
    try:
        return os.stat(file).st_size  # noqa: PTH116
    except OSError:
        # Reading it will report that.
        return 0
