"""Read one site's address as another's, to compare staging with production."""

import re
from typing import NamedTuple
from urllib.parse import quote

from meta_crawler.auditing.audit import Audit
from meta_crawler.auditing.timeline import Snapshot, site_key_of
from meta_crawler.net.urls import origin_of, site_key
from meta_crawler.records.site_file.database import quoted


class HostChange(NamedTuple):
    """Patterns and their replacements, which are written for both Python and DuckDB."""

    replacements: tuple[tuple[str, str], ...] = ()

    def __bool__(self) -> bool:
        return bool(self.replacements)

    def apply(self, text: str) -> str:
        """A URL, a key or a whole record of the old site, as the new one would have it."""
        for pattern, replacement in self.replacements:
            text = re.sub(pattern, replacement.replace("\\1", "\\g<1>"), text)
        return text

    def as_sql(self, text: str) -> str:
        for pattern, replacement in self.replacements:
            text = f"regexp_replace({text}, {quoted(pattern)}, {quoted(replacement)}, 'g')"
        return text


def host_change(old: Audit, new: Audit) -> HostChange:
    """It changes nothing unless each side is of one site, and those differ."""
    sites = only_site(old.snapshot), only_site(new.snapshot)
    if None in sites or sites[0] == sites[1]:
        return HostChange()
    was, origin = site_key(f"{_origin(old)}/"), _origin(new)
    site = site_key(f"{origin}/")
    replacements = [(f"^{re.escape(was)}(/)", f"{site}\\1")]
    scheme = "https?://"
    # As it is, in the query of another URL, and in the query of a URL in such a query.
    for _ in range(3):
        host = f"(?:www\\.)?{re.escape(was)}"
        replacements.append((f"(?i){scheme}{host}([^\\w.:-]|$)", f"{origin}\\1"))
        scheme, was, origin = quote(scheme, "?"), quote(was, ""), quote(origin, "")
    return HostChange(tuple(replacements))


def only_site(snapshot: Snapshot) -> str | None:
    """The host of the start URLs, if they have one in common."""
    sites = {site_key_of(run) if "://" in run.start_url else None for run in snapshot.runs}
    return sites.pop() if len(sites) == 1 else None


def _origin(audit: Audit) -> str:
    """Where the site's pages are, which may not be where the start URL was."""
    typed = next(iter(audit.snapshot.starts))
    url = audit.value("SELECT arg_min(url, (found_by <> 'start', url)) FROM pages")
    return origin_of(f"{url or typed}/")
