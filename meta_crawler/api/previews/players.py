"""The player that a page declares in its own tags."""

from meta_crawler.extract.values.recordings import Recording, first_recordings
from meta_crawler.patterns import pattern
from meta_crawler.records.types import Embed, Record

_NO_PAGE = pattern(r"(?i)[^?#]*\.(?:swf|jpe?g|png|gif|webp|avif|svg)(?:[?#]|$)")


def declared_player(record: Record) -> Embed | None:
    """An og:video that is a page rather than a file, or else twitter:player."""
    sources, result = record["source"], record["result"]
    offered = [
        (video["secure_url"] or video["url"], "video", video["width"], video["height"])
        for video in sources["open_graph"]["videos"]
        if (video["type"] or "text/html").lower().startswith("text/html")
        and not first_recordings([Recording("video", video["url"], video["type"])])
    ]
    player = sources["twitter_card"]["player"]
    if player.get("url") and not first_recordings([Recording(None, player["url"])]):
        is_sound = (result["type"] or "").startswith("music") or result["audio"]
        kind = "rich" if is_sound and not result["video"] else "video"
        offered.append((player["url"], kind, player.get("width"), player.get("height")))
    for url, kind, width, height in offered:
        if not _NO_PAGE.match(url):
            provider = result["site_name"]
            return Embed(url=url, type=kind, width=width, height=height, provider=provider)
    return None
