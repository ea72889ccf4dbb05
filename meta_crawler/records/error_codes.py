"""The codes that say why a URL was not read. Verdicts go by these, and never by a message."""

from typing import Literal

ErrorCode = Literal[
    "http_status",
    "dns",
    "connection",
    "certificate",
    "timeout",
    "redirect",
    "robots_forbidden",
    "robots_unusable",
    "not_html",
    "too_large",
    "private_address",
    "site_down",
    "rendering",
    "wall",
    "invalid_url",
    "other",
    # The rest are only in a site file, for a URL that is `unchecked`.
    "check_failed",
    "other_site",
    "excluded",
    "action",
    "sampled",
    "not_reached",
    "outside_folder",
    "outside_base",
    "mistyped",
]
