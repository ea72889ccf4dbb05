"""What each host does by itself. The spellings were measured by slorber/trailing-slash-guide."""

from pathlib import Path
from typing import Literal, NamedTuple

HostName = Literal["github-pages", "netlify", "cloudflare", "vercel", "nginx"]


class Spellings(NamedTuple):
    """What a host answers for /a, /a/, /a.html and /a/index.html, by the files that there are.

    "f" serves a.html and "i" a/index.html, "-" redirects to /a and "/" to /a/, and "x" is a 404.
    "F" and "I" take the URL for another spelling of /a or /a/.
    """

    file: str
    folder: str
    both: str


class Host(NamedTuple):
    spellings: Spellings
    # Its files of rules, in the order in which it applies them.
    reads: tuple[str, ...] = ()
    # Paths that it answers by itself.
    own_paths: tuple[str, ...] = ()
    # The folder of the project whose scripts answer URLs, and the path under which they do.
    functions: tuple[str, str] | None = None
    # For a spelling, and for a line of _redirects that gives none.
    statuses: tuple[int, int] = (301, 301)
    # Whether a line of _redirects holds where there is a file, and needs the same closing slash.
    is_strict: bool = False
    # Whether it adds or removes the closing slash of any path, before it looks at its rules.
    closing_slash: bool | None = None
    # The highest status that a line of _redirects may give.
    highest_status: int = 599

    def for_build(self, folder: Path) -> "Host":
        """Vercel serves what Next.js exports without `.html`, unasked."""
        is_next = self is HOSTS["vercel"] and (folder / "_next").is_dir()
        return self._replace(spellings=VERCEL_SPELLINGS[True, None]) if is_next else self

    def rule_files(self, folder: Path) -> list[Path]:
        """A list is in the folder. A host's own file may also be in the current one."""
        places = ([folder / it] if it in _LISTS else [folder / it, Path(it)] for it in self.reads)
        return [found for each in places if (found := next(filter(_is_own_file, each), None))]

    def script_paths(self, folder: Path) -> tuple[str, ...]:
        """How the paths begin that the host or the project's functions may answer."""
        paths = list(self.own_paths)
        if self.functions:
            name, base = self.functions
            scripts = [*folder.glob("_worker.js"), *Path(name).glob("[!_.]*")]
            paths += [f"{base}/" if it.name[0] in "[_" else f"{base}/{it.stem}/" for it in scripts]
        return tuple(paths)

    def with_its_slash(self, path: str) -> str:
        if self.closing_slash is None or "." in path.rpartition("/")[2]:
            return path
        return path.rstrip("/") + "/" * self.closing_slash or "/"


def _is_own_file(path: Path) -> bool:
    """Findings quote a rule, so a link must not bring in a file from elsewhere."""
    homes = path.parent.resolve(), Path.cwd().resolve()
    return path.is_file() and any(map(path.resolve().is_relative_to, homes))


_LISTS = ("_redirects", "_headers")

HOSTS: dict[HostName | None, Host] = {
    None: Host(Spellings("fFfx", "Iixi", "fifi"), _LISTS, ("/.netlify/", "/_vercel/", "/cdn-cgi/")),
    "github-pages": Host(Spellings("fxfx", "/ixi", "fifi")),
    "netlify": Host(Spellings("f-fx", "/ixi", "f-fi"), (*_LISTS, "netlify.toml"), ("/.netlify/",)),
    "cloudflare": Host(
        Spellings("f--x", "/ix/", "fi-/"),
        _LISTS,
        ("/cdn-cgi/",),
        ("functions", ""),
        (308, 302),
        True,
        highest_status=308,
    ),
    "vercel": Host(
        Spellings("xxfx", "iixi", "iifi"),
        ("vercel.json",),
        ("/_vercel/",),
        ("api", "/api"),
        (308, 308),
        True,
    ),
    "nginx": Host(Spellings("xxfx", "/ixi", "/ifi")),
}

# By `cleanUrls` and `trailingSlash` in vercel.json.
VERCEL_SPELLINGS = {
    (False, None): HOSTS["vercel"].spellings,
    (False, False): Spellings("xxfx", "i-xi", "i-fi"),
    (False, True): Spellings("xxfx", "/ixi", "/ifi"),
    (True, None): Spellings("ff-x", "iix-", "ff--"),
    (True, False): Spellings("f--x", "i-x-", "f---"),
    (True, True): Spellings("/f/x", "/ix/", "/f//"),
}
