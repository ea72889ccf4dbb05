import json
from itertools import count
from typing import NamedTuple

import pytest

from meta_crawler.cli.main import main
from tests.audit.crawls import feed


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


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
