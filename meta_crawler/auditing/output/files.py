"""Write an output file whole or not at all, and never over something else."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO
from uuid import uuid4

from meta_crawler.errors import OutputError


def check_target(path: Path, flag: str, suffixes: Sequence[str], inputs: Sequence[Path]) -> None:
    """Refuses, before any work is done, a path where the output would be lost or do harm."""
    try:
        if not path.exists():
            if not path.parent.is_dir():
                raise OutputError(f"cannot write {path}: there is no folder {path.parent}")
        elif any(other.exists() and path.samefile(other) for other in inputs):
            raise OutputError(
                f"{path} is the crawl itself, or another input: give {flag} another name"
            )
        elif not path.is_file():
            raise OutputError(f"{path} is not a file: give {flag} the name of one")
        elif path.suffix.lower() not in suffixes and path.stat().st_size:
            raise OutputError(
                f"{path} exists and does not end in {suffixes[0]}, so it is left as it is"
            )
    except OSError as error:
        raise OutputError(f"cannot write {path}: {error.strerror}") from None


@contextmanager
def whole_file(path: Path) -> Iterator[TextIO]:
    """A stream whose text replaces the file at `path`, if the block ends well."""
    target = path.resolve()
    draft = target.with_name(f".meta-crawler-{uuid4().hex}.tmp")
    try:
        with draft.open("w", encoding="utf-8", newline="") as file:
            try:
                yield file
                file.close()
                draft.replace(target)
            finally:
                draft.unlink(missing_ok=True)
    except OSError as error:
        raise OutputError(f"cannot write {path}: {error.strerror}") from None


def write_lines(stream: TextIO, lines: Iterable[str]) -> None:
    """What the stream's encoding lacks is spelt out."""
    encoding = getattr(stream, "encoding", None) or "utf-8"
    for line in lines:
        stream.write(f"{line}\n".encode(encoding, "backslashreplace").decode(encoding))
