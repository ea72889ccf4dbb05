"""`scrapy parse URL`, which shows the whole record and the links of one page."""

import argparse
import warnings

from scrapy import Request
from scrapy.commands import parse

from meta_crawler.spiders.meta import MetaSpider


class Command(parse.Command):
    def set_spidercls(self, request: Request, opts: argparse.Namespace) -> None:
        # Scrapy's own wrapper returns the Deferred, and the warning blames the spider.
        warnings.filterwarnings("ignore", ".*returned a Deferred")
        opts.spider = opts.spider or MetaSpider.name
        if opts.spider == MetaSpider.name:
            opts.spargs.setdefault("url", [request.url])
            # It is the pipelines that fill a record.
            opts.pipelines = True
        super().set_spidercls(request, opts)
