"""The process that runs other people's SQL. It has copies of the views, and nothing else.

DuckDB can be interrupted only between two values, and one value may take hours or all memory. So
the limits of time and memory are those of a process.
"""

import faulthandler
import os
import pickle
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from meta_crawler.errors import QueryError
from meta_crawler.records.site_file.database import sandbox

SECONDS = 20
_MOST_SECONDS = 86_400
_MOST_BYTES = 4 << 30
# What Python itself may need in order to start. The other variables may hold secrets.
_VARIABLES = ("LD_LIBRARY_PATH", "PYTHONHOME", "SYSTEMROOT", "TZ")

T = TypeVar("T")


class QueryProcess:
    """Starts when it is first asked, and again after a query that went past a limit."""

    def __init__(self, folder: Path) -> None:
        """`folder` is the only one that it can reach."""
        self._folder = folder
        self._process: subprocess.Popen[bytes] | None = None

    def call(self, work: Callable[..., T], *arguments: Any, seconds: float = SECONDS) -> T:
        """What `work` gives there, for a connection and the arguments. Raises QueryError."""
        if not 0 < seconds <= _MOST_SECONDS:
            raise QueryError(f"seconds must be above 0 and at most {_MOST_SECONDS}")
        process = self._process = self._process or self._start()
        assert process.stdin
        assert process.stdout
        began = time.monotonic()
        try:
            pickle.dump((work, arguments, seconds), process.stdin)
            process.stdin.flush()
            answer: T | QueryError = pickle.load(process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            self.close()
            is_late = time.monotonic() - began >= seconds
            limit = f"took more than {seconds:g} s" if is_late else "ran out of memory"
            raise QueryError(f"the query {limit}, and was stopped") from None
        except BaseException:
            self.close()
            raise
        if isinstance(answer, QueryError):
            raise answer
        return answer

    def close(self) -> None:
        if process := self._process:
            self._process = None
            with suppress(OSError), process:
                process.kill()

    def _start(self) -> subprocess.Popen[bytes]:
        variables = {name: os.environ[name] for name in _VARIABLES if name in os.environ}
        return subprocess.Popen(
            [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()", self._folder],
            env=variables | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )


def serve() -> None:
    """Answer each query on standard input, until that ends."""
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):
            resource.setrlimit(resource.RLIMIT_DATA, (_MOST_BYTES, _MOST_BYTES))
    with sandbox(Path(sys.argv[1]), [], most_spilled=_MOST_BYTES) as db, suppress(EOFError):
        while True:
            work, arguments, seconds = pickle.load(sys.stdin.buffer)
            # This watchdog needs neither the interpreter's lock nor a living parent.
            faulthandler.dump_traceback_later(seconds, exit=True)
            try:
                answer = work(db, *arguments)
            except MemoryError:
                raise
            except Exception as error:
                answer = QueryError(str(error).partition("\n\n")[0].replace("\n", " "))
            faulthandler.cancel_dump_traceback_later()
            pickle.dump(answer, sys.stdout.buffer)
            sys.stdout.flush()
