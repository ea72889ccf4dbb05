"""No crawl leaves a file on an FTP server malformed."""

import asyncio

import aioftp
import pytest

from tests.support.commands import META_CRAWLER, records_in, run
from tests.support.site import page


def crawl_to_ftp(site, folder, *outputs):
    """How each crawl ended. An output is a flag and a file's name."""

    async def one_by_one():
        server = aioftp.Server([aioftp.User("me", "secret", base_path=folder)])
        await server.start("127.0.0.1", 0)
        origin = f"ftp://me:secret@127.0.0.1:{server.server_port}"
        try:
            return [
                await asyncio.to_thread(
                    run, *META_CRAWLER, "crawl", site.url, flag, f"{origin}/{name}", cwd=folder
                )
                for flag, name in outputs
            ]
        finally:
            await server.close()

    return asyncio.run(one_by_one())


def test_json_lines_are_added_to_and_a_timed_name_is_written(serve, tmp_path):
    outputs = ("-o", "out.jsonl"), ("-o", "out.jsonl"), ("-o", "%(time)s.json")
    ended = crawl_to_ftp(serve({"/": page()}), tmp_path, *outputs)
    assert [each.status for each in ended] == [0, 0, 0]
    assert [len(records_in(file)) for file in sorted(tmp_path.iterdir())] == [1, 2]


@pytest.mark.parametrize("name", ["out.json", "out.csv"])
def test_a_whole_document_is_not_added_to(serve, tmp_path, name):
    site = serve({"/": page()})
    written, added = crawl_to_ftp(site, tmp_path, ("-O", name), ("-o", name))
    [file] = tmp_path.iterdir()
    assert (written.status, added.status, site.asked.count("/")) == (0, 2, 1)
    assert "cannot be added to a remote" in added.error
    assert file.read_text("utf-8").count('"crawled_at"') == 1
