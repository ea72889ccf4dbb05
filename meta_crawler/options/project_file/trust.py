"""What a project file that was only found cannot do. It may come from anybody's pull request."""

import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from meta_crawler.options.project_file.document import Keys, ProjectFile
from meta_crawler.options.project_file.settings import HEADERS, not_allowed
from meta_crawler.patterns import pattern

_NEVER = {
    "login_url": "use a secret, as a login does",
    "login_user": "use a secret, as a login does",
    "redis": "write to Redis",
    "render": "have a browser run scripts",
}
# These decide where a secret from the command line is sent, or what is done with it.
_STEERING = ("url", "url_file", "target", "redirect_map", "subdomains", "follow_actions", HEADERS)
_CREDENTIALS = ("login_url", "META_LOGIN_URL", "HTTPAUTH_USER", "HTTPAUTH_PASS", HEADERS)
_URL_WITH_USER = pattern(r"(?:://|\s)[^/\s]*@")


def has_credentials(given: Mapping[str, Any], targets: Sequence[str]) -> bool:
    """Whether the flags hold something that must reach only the site that they mean."""
    named = {**given, **given.get("settings", {})}
    has_password = _URL_WITH_USER.search(f" {given.get('url', '')} {' '.join(targets)}")
    return bool(has_password) or any(named.get(name) for name in _CREDENTIALS)


def check_value(file: ProjectFile, keys: Keys, value: object, *, with_credentials: bool) -> None:
    """Raises OptionError."""
    name = str(keys[-1])
    if file.is_named or not value:
        return
    if name in _NEVER:
        raise not_allowed(file, keys, _NEVER[name])
    if with_credentials and name in _STEERING:
        raise not_allowed(file, keys, f"set {name} while the flags hold a login or headers")
    for path in value if isinstance(value, list) else [value]:
        if isinstance(path, Path):
            check_path(file, keys, path)
        elif name in ("output", "overwrite_output"):
            raise not_allowed(file, keys, "write to a URL")


def check_path(file: ProjectFile, keys: Keys, path: Path) -> None:
    """Reading is held to the folder too, since an error may quote a file. Raises OptionError."""
    if file.is_named:
        return
    # In a feed's name, these make a URL, a format or a template.
    if any(sign in str(path) for sign in ":%") or str(path).startswith("~"):
        raise not_allowed(file, keys, f"name anything but a plain path in its folder ({path})")
    folder = Path(os.path.realpath(file.folder))
    try:
        for each in (path, *_links_beside(path, is_state=keys[-1:] == ("state",))):
            real = Path(os.path.realpath(each))
            if not real.is_relative_to(folder):
                raise not_allowed(file, keys, f"reach outside its folder, as {each} does")
            if any(map(_is_private, real.relative_to(folder).parts)):
                raise not_allowed(file, keys, f"reach into .git or .env, as {each} does")
    except OSError as error:
        raise file.mistake(keys, f"cannot use {path}: {error.strerror}") from None


def _is_private(name: str) -> bool:
    return name.lower() == ".git" or name.lower().startswith(".env")


def _links_beside(path: Path, *, is_state: bool) -> Iterator[Path]:
    """The links that a writer may follow: a file's lock, drafts and log, or the state's."""
    real = Path(os.path.realpath(path))
    if real.is_dir():
        yield from filter(Path.is_symlink, real.iterdir() if is_state else ())
    elif real.parent.is_dir():
        name = real.name.lower()
        namesakes = (each for each in real.parent.iterdir() if name in each.name.lower())
        yield from filter(Path.is_symlink, namesakes)
