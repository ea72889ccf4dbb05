"""Tell a video or a sound from a picture, and from the page of a player."""

from collections.abc import Iterable
from typing import NamedTuple

from meta_crawler.patterns import pattern

_VIDEO = "mp4 m4v webm ogv mov mkv avi wmv flv mpg mpeg 3gp"
_AUDIO = "mp3 m4a m4b aac oga opus wav flac weba wma aif aiff"
_FIELD_OF_EXTENSION = dict.fromkeys(_VIDEO.split(), "video") | dict.fromkeys(
    _AUDIO.split(), "audio"
)
# These hold a video or a sound alike.
_EITHER_EXTENSION = frozenset({"ogg", "m3u8", "mpd"})
_EITHER_TYPE = pattern(r"application/(?:ogg|dash\+xml|octet-stream|[\w.-]*(?:mpegurl|mp4))")
_NOT_A_RECORDING = pattern(
    r"\.(?:html?|swf|jpe?g|png|gif|webp|avif|svg)$|//(?:player|embed|w)\.|//youtu\.be/"
    r"|/(?:embed\w*|i?frame|(?:video)?player|watch)(?:[/.]|$)"
)


class Recording(NamedTuple):
    """Something offered as a video or a sound. `field` is the one that its tag stands for."""

    field: str | None
    url: str | None
    type: str | None = None


def is_recording(url: str) -> bool:
    """Whether a URL names a video or sound file."""
    extension = _path(url).rpartition(".")[2]
    return extension in _FIELD_OF_EXTENSION or extension in _EITHER_EXTENSION


def first_recordings(offered: Iterable[Recording]) -> dict[str, str]:
    """`video` and `audio`: the first file or stream of each. A player's page is neither."""
    found: dict[str, str] = {}
    for recording in offered:
        if recording.url and (field := _field_of(recording, _path(recording.url))):
            found.setdefault(field, recording.url)
    return found


def _field_of(recording: Recording, path: str) -> str | None:
    media_type = (recording.type or "").strip().lower()
    kind = media_type.partition("/")[0]
    if not is_recording(path):
        is_other = "/" in media_type and kind not in ("video", "audio")
        if (is_other and not _EITHER_TYPE.match(media_type)) or _NOT_A_RECORDING.search(path):
            return None
    if kind in ("video", "audio"):
        return kind
    named = _FIELD_OF_EXTENSION.get(path.rpartition(".")[2])
    # An MP4 or WebM file may hold sound alone, so only the opposite mistake is put right.
    return named if named == "audio" else recording.field or named


def _path(url: str) -> str:
    return url.partition("?")[0].partition("#")[0].lower()
