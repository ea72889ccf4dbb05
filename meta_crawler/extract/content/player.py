"""What the page's own video and audio elements play."""

from collections.abc import Iterator

from turbohtml import Element

from meta_crawler.extract.content.regions import Surroundings
from meta_crawler.extract.document import Document
from meta_crawler.extract.values.recordings import Recording, first_recordings
from meta_crawler.patterns import pattern

# What a player holds until a script gives it the real file.
_STAND_IN = pattern(r"^#|\{|/(?:blank|empty|silence)\.\w+$")
_MOST_TRIED = 10


def find_recordings(document: Document, around: Surroundings) -> dict[str, str]:
    """`video` and `audio`, from the players nearest the heading."""
    root = document.tree.root
    prefix = "amp-" if root and ("amp" in root.attrs or "⚡" in root.attrs) else ""
    # Two searches for one tag are quicker than one search for either.
    players = document.tree.select(f"{prefix}video")[:_MOST_TRIED]
    players += document.tree.select(f"{prefix}audio")[:_MOST_TRIED]
    if not players:
        return {}
    return first_recordings(
        recording
        for player in sorted(players, key=around.level)
        if around.is_own(player) and not _is_decoration(player)
        for recording in _offered_by(player, document)
    )


def _is_decoration(player: Element) -> bool:
    """A backdrop that plays by itself, or the moving picture in a link to another page."""
    given = player.attrs
    is_backdrop = "loop" in given and ("autoplay" in given or "muted" in given)
    return "controls" not in given and (is_backdrop or bool(player.closest("a[href]")))


def _offered_by(player: Element, document: Document) -> Iterator[Recording]:
    field = player.tag.removeprefix("amp-")
    for holder in (player, *player.select("source")[:_MOST_TRIED]):
        written = (holder.attr("src") or holder.attr("data-src") or "").strip()
        if written and not _STAND_IN.search(written):
            yield Recording(field, document.resolve(written), holder.attr("type"))
