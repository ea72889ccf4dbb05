"""`meta-crawler preview`."""

import asyncio
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from meta_crawler.api.previews.previewer import TIMEOUT_SECONDS, Previewer, PreviewKeywords
from meta_crawler.cli.arguments import (
    add_options,
    given_options,
    given_settings,
    new_parser,
)
from meta_crawler.cli.page_output import print_record
from meta_crawler.cli.page_settings import as_keywords
from meta_crawler.options.parsers import file_named
from meta_crawler.options.url_file import read_pasted_links

_DESCRIPTION = """Print a record for each link, as JSON Lines, as soon as it is ready.
`start_url` names the link, and `error` says what was wrong with it."""
# Links begun at once: many, so that a slow host's cannot take every place, but bounded for memory.
_MOST_WAITING = 10_000


def run(argv: list[str]) -> int:
    parser = new_parser("meta-crawler preview", _DESCRIPTION)
    parser.add_argument("links", metavar="URL", nargs="*", help="a link of any kind")
    parser.add_argument("--url-file", dest="file", help="a list or CSV of links")
    parser.add_argument(
        "--timeout", type=float, default=TIMEOUT_SECONDS, help="seconds for a link (default: 10)"
    )
    parser.add_argument(
        "--public-only", action="store_true", help="refuse private addresses, for strangers' links"
    )
    parser.add_argument(
        "--oembed-providers", metavar="FILE", help="more oEmbed endpoints by URL pattern, as JSON"
    )
    parser.add_argument("-q", "--quiet", action="store_true", help="show no progress")
    add_options(parser, PreviewKeywords.__annotations__)
    arguments = parser.parse_intermixed_args(argv)
    listed = read_pasted_links(file_named(arguments.file)) if arguments.file else []
    links = [*arguments.links, *listed]
    if not links:
        parser.error("give a URL or --url-file")
    keywords = {"timeout": arguments.timeout, "public_only": arguments.public_only}
    keywords |= as_keywords(given_settings(arguments)) | given_options(arguments)
    previewer = Previewer(oembed_providers=arguments.oembed_providers, **keywords)
    with (
        _progress(len(links), arguments.quiet) as advance,
        asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner,
    ):
        runner.run(_print_each(previewer, links, advance))
    return 0


async def _print_each(
    previewer: Previewer, links: Sequence[str], advance: Callable[[bool], None]
) -> None:
    remaining = iter(links)

    async def work() -> None:
        for link in remaining:
            record = await previewer.preview(link)
            print_record(record, indented=False)
            advance(bool(record["error"]))

    async with previewer:
        await asyncio.gather(*(work() for _ in links[:_MOST_WAITING]))


@contextmanager
def _progress(total: int, is_quiet: bool) -> Iterator[Callable[[bool], None]]:
    """On a terminal that the records do not go to. Gives what to call with each link's failure."""
    if is_quiet or not sys.stderr.isatty() or sys.stdout.isatty():
        yield lambda _: None
        return
    from meta_crawler.terminal.progress import progress_bar

    with progress_bar("links") as bar:
        task = bar.add_task("", total=total, failures=0)

        def advance(has_failed: bool) -> None:
            bar.update(task, advance=1, failures=bar.tasks[0].fields["failures"] + has_failed)

        yield advance
