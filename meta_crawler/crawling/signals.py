"""The project's own signals."""

# A page's record has reached the feeds. Handlers get `page`: the MetaItem as the spider made it,
# whatever the pipelines then returned in its place.
page_recorded = object()

# An answer leads on, whether or not the crawl will follow. Handlers get `visit`, `target` and
# `status`, which is 200 for a refresh or a script.
redirect_met = object()

# A sitemap has been read, or has failed. Handlers get `sitemap`, a Visit with no `referrer` if its
# URL was a guess; `urls`, every page that it lists, on any host; `status` and `error`.
sitemap_read = object()

# One more file, asset or link has been checked for a site file.
url_checked = object()
