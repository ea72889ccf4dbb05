"""`meta-crawler crawl`."""

from meta_crawler.cli.arguments import Flags, add_options, given_options, given_settings, new_parser
from meta_crawler.crawling.job import Job
from meta_crawler.options.table import OPTIONS, read_values


def add_crawl_arguments(parser: Flags) -> None:
    for flags, meaning in (
        (("-o", "--output"), "add the records to FILE: .json, .jsonl, .csv or .duckdb"),
        (("-O", "--overwrite-output"), "replace FILE with the records"),
    ):
        parser.add_argument(*flags, action="append", default=[], metavar="FILE", help=meaning)
    parser.add_argument("-q", "--quiet", action="store_true", help="show no progress or summary")
    add_options(parser, [name for name in OPTIONS if name != "url"])


def run(argv: list[str]) -> int:
    parser = new_parser(
        "meta-crawler crawl",
        "Crawl a site and write a record for each page, by default to standard output.",
    )
    parser.add_argument("url", nargs="*", metavar="URL", help="where to start")
    add_crawl_arguments(parser)
    arguments = parser.parse_intermixed_args(argv)
    options = given_options(arguments)
    settings = given_settings(arguments)
    saves = read_values(options, OPTIONS).get("write_file") or "FEEDS" in settings
    outputs = arguments.output or ([] if saves or arguments.overwrite_output else ["-:json"])

    from meta_crawler.crawling import runner

    job = Job(options, settings, outputs, arguments.overwrite_output, quiet=arguments.quiet)
    return runner.exit_status(runner.run_job(job))
