"""The components and settings that `render` adds to a crawl."""

from collections.abc import Mapping
from importlib.util import find_spec

from meta_crawler.errors import ServiceError

# The downloader slot of whatever pages load. DOWNLOAD_DELAY is for pages: between a page's own
# scripts it would use up the page's time.
RESOURCE_SLOT = "resources of rendered pages"

_RENDERERS = {"playwright": "chromium.ChromiumRenderer", "splash": "splash.SplashRenderer"}


def components_for(engine: str) -> dict[str, Mapping[str, object]]:
    if engine == "playwright" and not find_spec("scrapy_playwright"):
        raise ServiceError("render=playwright needs: pip install 'meta_crawler[playwright]'")
    return {
        # After the middlewares that check a request and add its login and proxy, and before pace.
        "DOWNLOADER_MIDDLEWARES": {f"{__package__}.{_RENDERERS[engine]}": 980},
        "DOWNLOAD_SLOTS": {RESOURCE_SLOT: {"delay": 0, "concurrency": 256}},
    }
