"""The rules that site_checks.py runs."""

from meta_crawler.audit.rules.registry import RULES, Rule

# fmt: off
_TABLE = (
    Rule("broken-page", "error", "Broken page",
         "Restore the page, redirect it, or correct the link that leads to it."),
    Rule("unreadable-page", "warning", "Page is protected or could not be read",
         "If the page is meant for everyone, let crawlers read it."),
    Rule("redirect-chain", "warning", "Chain of redirects",
         "Link to the final URL, and redirect the first one straight to it."),
    Rule("sitemap-only", "info", "Only the sitemap knows the page",
         "Link to the page from the site, or take it out of the sitemap."),
    Rule("title-duplicate", "warning", "Same title on several pages",
         "Give each page a title of its own, or point the copies' canonical at the original."),
    Rule("description-duplicate", "warning", "Same description on several pages",
         "Describe each page in words of its own."),
    Rule("canonical-broken", "error", "Canonical URL is broken",
         "Point it at a page that works."),
    Rule("canonical-redirects", "warning", "Canonical URL redirects",
         "Point it at the URL where the redirect ends."),
    Rule("canonical-noindex", "error", "Canonical URL is hidden from search engines",
         "Point it at a page that may be indexed, or remove that page's noindex."),
    Rule("hreflang-no-self", "warning", "hreflang links leave out the page itself",
         "List the page itself among its language versions."),
    Rule("hreflang-no-return", "warning", "hreflang link is not returned",
         "Make each language version list all the others."),
    Rule("hreflang-broken", "error", "hreflang link is broken",
         "Point it at a page that works, or remove it."),
)
# fmt: on
RULES.update({rule.id: rule for rule in _TABLE})
