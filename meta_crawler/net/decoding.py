"""Undo Content-Encoding piece by piece, never past a limit of size.

libcurl can do this too, but fails pages that browsers read: text after the stream, a charset given
as the encoding, a wrong checksum.
"""

import sys
import zlib
from collections.abc import Callable, Sequence
from importlib import import_module
from types import ModuleType
from typing import Protocol

from meta_crawler.errors import ConnectionFailedError

ACCEPT_ENCODING = b"gzip, deflate, br, zstd"

_MOST_LAYERS = 5
_GZIP_MAGIC = b"\x1f\x8b"
_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
_LONGEST_GZIP_HEADER = 128 * 1024
_GZIP_EXTRA, _GZIP_NAME, _GZIP_COMMENT, _GZIP_CHECKSUM = 4, 8, 16, 2


class _Layer(Protocol):
    @property
    def is_whole(self) -> bool: ...

    def decode(self, data: bytes, most: int) -> bytes:
        """Raises ValueError. Once it has given `most` bytes, the rest may be lost."""


class Decoder:
    """An encoding that browsers do not know, such as "UTF-8" or "none", is no compression."""

    def __init__(self, encodings: Sequence[str]) -> None:
        self._names = [name for name in reversed(encodings) if name in _LAYERS][:_MOST_LAYERS]
        self._layers = [_LAYERS[name]() for name in self._names]
        self._has_begun = False

    @property
    def has_ended(self) -> bool:
        """Whether the body is compressed, and its stream has shown its own end."""
        return bool(self._layers) and all(layer.is_whole for layer in self._layers)

    def decode(self, data: bytes, most: int) -> bytes:
        self._has_begun = True
        for name, layer in zip(self._names, self._layers, strict=True):
            try:
                data = layer.decode(data, most)
            except (ValueError, zlib.error):
                raise ConnectionFailedError(f"the body is not valid {name}") from None
            if len(data) >= most and layer is not self._layers[-1]:
                raise ConnectionFailedError(f"the body is not valid {name}: it expands too far")
        return data

    def shortfall(self) -> ConnectionFailedError | None:
        """The error, if no more is to come and the stream has not ended."""
        if self._has_begun and self._layers and not self.has_ended:
            return ConnectionFailedError(f"the {self._names[0]} body is cut short")
        return None


class _Frame(Protocol):
    @property
    def eof(self) -> bool: ...

    @property
    def unused_data(self) -> bytes: ...

    def decompress(self, data: bytes, max_length: int, /) -> bytes: ...


class _Frames:
    """Compressed frames in a row. What follows the last one is ignored."""

    # What a frame after the first starts with, and the checksum before it, which browsers skip.
    magic: bytes | None = None
    trailer_bytes = 0

    def __init__(self) -> None:
        self._frame: _Frame | None = None
        self._held = b""
        self._has_had_last = False

    @property
    def is_whole(self) -> bool:
        return bool(self._frame and self._frame.eof)

    def begin(self, data: bytes) -> tuple[_Frame, int] | None:
        """A frame's decompressor, and where in `data` its input starts; None if more must come."""
        raise NotImplementedError

    def decode(self, data: bytes, most: int) -> bytes:
        decoded = bytearray()
        while data and len(decoded) < most and not self._has_had_last:
            if self._frame and not self._frame.eof:
                decoded += self._frame.decompress(data, most - len(decoded))
                data = self._frame.unused_data
            else:
                data = self._between_frames(self._held + data)
        return bytes(decoded)

    def _between_frames(self, data: bytes) -> bytes:
        self._held = data
        if self._frame:
            data = data[self.trailer_bytes :]
            if self.magic and len(data) < len(self.magic):
                return b""
            if not (self.magic and data.startswith(self.magic)):
                self._has_had_last = True
                return b""
            self._frame, self._held = None, data
        if not (begun := self.begin(data)):
            return b""
        self._frame, self._held = begun[0], b""
        return data[begun[1] :]


class _Deflate(_Frames):
    """With zlib's header or, as some servers send it, without."""

    def begin(self, data: bytes) -> tuple[_Frame, int] | None:
        if len(data) < 2:
            return None
        has_header = data[0] & 0x0F == 8 and int.from_bytes(data[:2]) % 31 == 0
        return zlib.decompressobj(-zlib.MAX_WBITS), 2 * has_header


class _Gzip(_Frames):
    magic = _GZIP_MAGIC
    trailer_bytes = 8

    def begin(self, data: bytes) -> tuple[_Frame, int] | None:
        if not _GZIP_MAGIC.startswith(data[:2]):
            raise ValueError
        flags, start = int.from_bytes(data[3:4]), 10
        if flags & _GZIP_EXTRA:
            start += 2 + int.from_bytes(data[10:12], "little")
        for text in (_GZIP_NAME, _GZIP_COMMENT):
            if flags & text:
                start = data.find(0, start) + 1 or len(data) + 1
        start += flags & _GZIP_CHECKSUM
        if start > _LONGEST_GZIP_HEADER:
            raise ValueError
        return (zlib.decompressobj(-zlib.MAX_WBITS), start) if start <= len(data) else None


class _Zstd(_Frames):
    magic = _ZSTD_MAGIC

    def begin(self, data: bytes) -> tuple[_Frame, int]:
        return _zstd().ZstdDecompressor(), 0

    def decode(self, data: bytes, most: int) -> bytes:
        try:
            return super().decode(data, most)
        except _zstd().ZstdError:
            raise ValueError from None


class _Brotli:
    def __init__(self) -> None:
        self._brotli = import_module("brotli")
        self._stream = self._brotli.Decompressor()
        self._fed: list[bytes] = []

    @property
    def is_whole(self) -> bool:
        return bool(self._stream.is_finished())

    def decode(self, data: bytes, most: int) -> bytes:
        if self.is_whole:
            return b""
        try:
            decoded: bytes = self._stream.process(data, output_buffer_limit=most)
        except self._brotli.error:
            return self._decode_to_its_end(data, most)
        self._fed.append(data)
        return decoded

    def _decode_to_its_end(self, data: bytes, most: int) -> bytes:
        """The library fails a piece that holds more than the stream, so go again byte by byte."""
        self._stream = self._brotli.Decompressor()
        decoded = bytearray()
        try:
            self._stream.process(b"".join(self._fed))
            for at in range(len(data)):
                if self.is_whole or len(decoded) >= most:
                    break
                decoded += self._stream.process(data[at : at + 1], output_buffer_limit=most)
        except self._brotli.error:
            # One that has failed raises whatever it is asked.
            self._stream = self._brotli.Decompressor()
            raise ValueError from None
        return bytes(decoded)


def _zstd() -> ModuleType:
    return import_module("compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd")


_LAYERS: dict[str, Callable[[], _Layer]] = {
    "gzip": _Gzip,
    "x-gzip": _Gzip,
    "deflate": _Deflate,
    "br": _Brotli,
    "zstd": _Zstd,
}
