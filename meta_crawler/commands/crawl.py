"""`scrapy crawl`, with a summary, one-line errors and an exit status that tells the truth."""

import argparse
import sys
from typing import cast

from scrapy.commands import crawl
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.exceptions import UsageError

from meta_crawler.crawling import runner
from meta_crawler.crawling.job import Job
from meta_crawler.errors import OptionError
from meta_crawler.spiders.meta import MetaSpider
from meta_crawler.terminal.messages import print_error


class Command(crawl.Command):
    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        try:
            super().process_options(args, opts)
            assert self.settings
            runner.check_logging(self.settings)
        except (UsageError, OptionError) as error:
            print_error(error)
            sys.exit(2)
        except TypeError:
            print_error("a setting that lists components or feeds must be a JSON object")
            sys.exit(2)

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        process = cast(AsyncCrawlerProcess, self.crawler_process)
        loader = process.spider_loader
        name = next((word for word in args if word in loader.list()), None)
        if not name or not issubclass(spider := loader.load(name), MetaSpider):
            super().run(args, opts)
            return
        if stray := [word for word in args if word != name]:
            print_error(f"unexpected {stray[0]!r}: give each option as -a NAME=VALUE")
            sys.exit(2)
        report = runner.run(process, Job(opts.spargs), spider)
        self.exitcode = runner.exit_status(report)
