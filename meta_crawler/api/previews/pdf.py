"""A PDF's own title, author and subject, read within a bound on bytes and time."""

import asyncio
import io
import logging
import time
from collections.abc import Iterable
from typing import NamedTuple

from meta_crawler.errors import PageError
from meta_crawler.extract.merge import merge
from meta_crawler.extract.values.names import names_in
from meta_crawler.extract.values.text import distinct, tidy
from meta_crawler.net import images, responses
from meta_crawler.net.headers import Headers
from meta_crawler.net.messages import HttpResponse
from meta_crawler.net.session import Session
from meta_crawler.patterns import pattern
from meta_crawler.records.types import Record

MOST_BYTES = 8 * 2**20
MOST_CPU_SECONDS = 2
_BLOCK_BYTES = 512 * 1024
_MOST_UNPACKED_BYTES = 2 * 2**20
_LONGEST_TEXT = 1000
# What programs write when nobody gave a title or a name.
_NO_TITLE = pattern(
    r"(?i)\W*|microsoft (?:word|powerpoint|excel) - .*|powerpoint presentation|about:blank"
    r"|\(?(?:untitled|unknown|anonymous|none|title|document|presentation|slide|layout)\)?[ -]?\d*"
    r"|untitled document|.*\.(?:pdf|docx?|pptx?|xlsx?|od[tps]|rtf|dvi|tex|indd|qx[dp]|ai|cdr|psd)"
)
_NO_VALUE = pattern(
    r"(?i)\W*|\(?(?:admin(?:istrator)?|(?:(?:microsoft office|windows) )?user|owner|author"
    r"|unknown|anonymous|unspecified|none)\)?"
)

# pypdf logs each flaw that it reads past, and Python prints what no handler takes.
logging.getLogger("pypdf").addHandler(logging.NullHandler())


class _Properties(NamedTuple):
    title: str | None
    authors: list[str]
    subject: str | None


def is_pdf(start: bytes | bytearray) -> bool:
    return start.find(b"%PDF-", 0, responses.SNIFFED_BYTES) >= 0


def has_enough(headers: Headers, body: bytearray) -> bool:
    """A PDF's index is at its end, so the start of one that is too large is of no use."""
    return max(len(body), images.stated_size(headers) or 0) > MOST_BYTES


async def add_properties(session: Session, record: Record, response: HttpResponse) -> None:
    """Raises PageError."""
    if response.fault:
        raise response.fault
    size = max(len(response.body), images.stated_size(response.headers) or 0)
    file = _PartialFile(size)
    if size <= MOST_BYTES:
        file.add(0, response.body)
    elif not images.stated_size(response.headers):
        raise responses.too_large(MOST_BYTES, response.status)
    while True:
        try:
            async with asyncio.timeout(session.seconds_left()):
                found = await asyncio.to_thread(_read, file)
        except TimeoutError:
            raise session.timed_out() from None
        if isinstance(found, _Properties):
            break
        if len(file.blocks) * _BLOCK_BYTES >= MOST_BYTES:
            raise responses.too_large(MOST_BYTES, response.status)
        file.add(found, await _fetch_block(session, response.url, found, size))
    content = record["source"]["content"]
    content["title"] = content["headline"] = found.title or content["title"]
    content["authors"], content["author"] = found.authors, ", ".join(found.authors) or None
    content["summary"] = found.subject
    merge(record)


async def _fetch_block(session: Session, url: str, start: int, size: int) -> bytes:
    length = min(_BLOCK_BYTES, size - start)
    span = f"{start}-{start + length - 1}"
    response = await session.get(
        url, lambda status, _, body: status != 206 or len(body) > length, byte_range=span
    )
    is_as_asked = response.headers.get("content-range") == f"bytes {span}/{size}"
    if response.status != 206 or not is_as_asked or len(response.body) != length:
        raise responses.too_large(MOST_BYTES, response.status)
    return response.body


class _Interruption(BaseException):
    """No Exception, since pypdf would catch that and try another way."""

    def __init__(self, missing_block: int | None) -> None:
        self.missing_block = missing_block


class _PartialFile(io.RawIOBase):
    """The blocks of a file that have come. It interrupts a reader that needs more, or is slow."""

    def __init__(self, size: int) -> None:
        self.size, self.blocks = size, dict[int, bytes]()
        self.cpu_left, self.cpu_deadline = float(MOST_CPU_SECONDS), 0.0
        self._at = self._reads = 0

    def add(self, start: int, data: bytes) -> None:
        for offset in range(0, len(data), _BLOCK_BYTES):
            self.blocks[start + offset] = data[offset : offset + _BLOCK_BYTES]

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._at = max(0, offset + (0, self._at, self.size)[whence])
        return self._at

    def read(self, size: int | None = -1) -> bytes:
        # Most reads are of one byte, which takes less time than a look at the clock.
        if not self._reads % 64 and time.thread_time() > self.cpu_deadline:
            raise _Interruption(None)
        self._reads += 1
        end = self.size if size is None or size < 0 else min(self._at + size, self.size)
        parts = []
        while self._at < end:
            start = self._at - self._at % _BLOCK_BYTES
            if start not in self.blocks:
                raise _Interruption(start)
            parts.append(self.blocks[start][self._at - start : end - start])
            self._at += len(parts[-1])
        return b"".join(parts)


def _read(file: _PartialFile) -> _Properties | int:
    """The properties, or where the block starts that is needed first. Raises PageError."""
    import pypdf

    limits = ("zlib", "lzw", "run_length", "brotli")
    file.cpu_deadline = time.thread_time() + file.cpu_left
    try:
        with pypdf.apply_configuration(
            None,
            jbig2dec_binary=None,
            **{f"{name}_maximum_output_length": _MOST_UNPACKED_BYTES for name in limits},
        ):
            # Unless it is strict, pypdf visits every object in order to mend the index.
            reader = pypdf.PdfReader(file, strict=file.size > MOST_BYTES)  # type: ignore[arg-type]
            info = reader.metadata or pypdf.DocumentInformation()
            found = _properties(info.title, [info.author], info.subject)
            if found.title or not (xmp := reader.xmp_metadata):
                return found
            title, subject = map(_in_own_language, (xmp.dc_title, xmp.dc_description))
            return _properties(title, xmp.dc_creator or [info.author], subject or info.subject)
    except _Interruption as interruption:
        if interruption.missing_block is None:
            raise PageError("the PDF takes too long to read") from None
        return interruption.missing_block
    except Exception:
        # A damaged file can make pypdf raise nearly anything.
        raise PageError("the PDF is damaged, or needs a password") from None
    finally:
        file.cpu_left = file.cpu_deadline - time.thread_time()


def _in_own_language(versions: dict[str, str] | None) -> str | None:
    return versions.get("x-default") or next(iter(versions.values())) if versions else None


def _properties(title: object, authors: Iterable[object], subject: object) -> _Properties:
    title, subject = _text(title), _text(subject)
    named = [text for text in map(_text, authors) if not _NO_VALUE.fullmatch(text)]
    return _Properties(
        None if _NO_TITLE.fullmatch(title) else title,
        distinct(name for text in named for name in names_in(text)),
        None if _NO_VALUE.fullmatch(subject) else subject,
    )


def _text(value: object) -> str:
    return tidy(str(value)[:_LONGEST_TEXT].replace("\0", "")) if isinstance(value, str) else ""
