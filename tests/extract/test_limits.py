from itertools import count

import pytest

from meta_crawler.errors import PageTooLargeError
from meta_crawler.extract import limits


@pytest.mark.parametrize("seconds_a_piece", [0, 0.002])
def test_whether_a_page_is_read_does_not_depend_on_the_machine_s_speed(
    monkeypatch, seconds_a_piece
):
    monkeypatch.setattr(limits.time, "thread_time", count(step=seconds_a_piece).__next__)
    rows = b"<p>Some words.</p>" * 20_000
    limits.enforce_limits(rows + b"<font>A row" * 5000)
    with pytest.raises(PageTooLargeError, match="never closed"):
        limits.enforce_limits(b"<font>" * 30_000 + rows)
