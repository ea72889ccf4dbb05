import json
from contextlib import redirect_stderr, redirect_stdout
from io import StringIO
from itertools import count
from typing import NamedTuple

import pytest

from meta_crawler.cli.main import main
from tests.auditing.crawls import feed


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def run_alone(*arguments):
    """For a fixture that outlives a test, and so cannot use `run`."""
    with redirect_stdout(StringIO()) as out, redirect_stderr(StringIO()) as err:
        status = main(list(map(str, arguments)))
    return Outcome(status, out.getvalue(), err.getvalue())


@pytest.fixture
def run(capsys, tmp_path):
    """Run meta-crawler. A list of records among the arguments is written to a file first."""
    numbers = count(1)

    def as_argument(value):
        if not isinstance(value, list):
            return str(value)
        path = tmp_path / f"crawl-{next(numbers)}.json"
        path.write_bytes(feed(value))
        return str(path)

    def run(*arguments):
        status = main([as_argument(argument) for argument in arguments])
        return Outcome(status, *capsys.readouterr())

    return run
