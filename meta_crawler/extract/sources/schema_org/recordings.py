"""The video and the sound that schema.org data gives for a page."""

from collections.abc import Iterator

from meta_crawler.extract.content.regions import is_aside
from meta_crawler.extract.sources.schema_org.graph import Graph, Node, types_of
from meta_crawler.extract.sources.schema_org.inline_items import Located
from meta_crawler.extract.values.cleaner import Cleaner, unescape
from meta_crawler.extract.values.recordings import Recording, first_recordings

_FIELD_OF_TYPE = {
    **dict.fromkeys(("VideoObject", "MusicVideoObject"), "video"),
    **dict.fromkeys(("AudioObject", "Audiobook"), "audio"),
}
# The properties that hold a recording, and the field that each stands for by itself.
_HOLDERS = {
    "video": "video",
    "audio": "audio",
    "associatedMedia": None,
    "encoding": None,
    "trailer": "video",
}


def read_recordings(
    graph: Graph, describing: list[Node], standing: list[Located], cleaner: Cleaner
) -> dict[str, str]:
    """From the nodes `describing` the page, or else the only recording among those `standing`."""
    offered: list[Recording] = []
    for node in describing:
        if field := _field_of(node):
            offered += _files(graph, node, field, cleaner)
        for name in filter(node.__contains__, _HOLDERS):
            for value in graph.values(node, name):
                if isinstance(value, dict):
                    offered += _files(graph, value, _field_of(value) or _HOLDERS[name], cleaner)
                elif isinstance(value, str) and "/" in value:
                    offered.append(Recording(_HOLDERS[name], cleaner.url(value, "video")))
    clips = [node for node, tag in standing if _field_of(node) and not (tag and is_aside(tag))]
    if len(clips) == 1:
        offered += _files(graph, clips[0], _field_of(clips[0]), cleaner)
    return first_recordings(offered)


def _field_of(node: Node) -> str | None:
    return next(filter(None, map(_FIELD_OF_TYPE.get, types_of(node))), None)


def _files(graph: Graph, node: Node, field: str | None, cleaner: Cleaner) -> Iterator[Recording]:
    media_type = next(iter(graph.texts(node, "encodingFormat")), None)
    for written in filter(None, graph.texts(node, "contentUrl")[:1]):
        yield Recording(field, cleaner.url(unescape(written), field or "video"), media_type)
