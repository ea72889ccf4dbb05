"""The crawl's own signals, each with its arguments. Connect to them as to Scrapy's."""

# `page`: its record has reached the feeds. This is the item as the spider made it, whatever the
# pipelines then returned in its place.
page_recorded = object()
# `visit`, `target`, `status`: an answer leads on, whether or not the crawl will follow. The status
# is 200 for a refresh or a script.
redirect_met = object()
# `sitemap`, `listed`, `error`. The sitemap's visit has no `referrer` if its URL was a guess.
sitemap_read = object()
# `source`, `url`, `reason`: a link that may change something is not requested.
action_refused = object()
# One more file, asset or link has been checked for a site file.
url_checked = object()
