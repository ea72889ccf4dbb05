"""The `meta-crawler` command. Each subcommand loads only what it needs."""

import os
import sys
from importlib import import_module

from meta_crawler.errors import MetaCrawlerError, OptionError
from meta_crawler.terminal.messages import print_error

# Each has a module of its name, with a `run(argv)` that gives the exit status.
COMMANDS = ("crawl", "audit", "diff", "watch", "preview", "mcp")


def main(argv: list[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    name = argv[0] if argv else ""
    try:
        module, rest = (name, argv[1:]) if name in COMMANDS else ("page", argv)
        status: int = import_module(f"meta_crawler.cli.{module}").run(rest)
        sys.stdout.flush()
    except MetaCrawlerError as error:
        print_error(error)
        # For these, 1 means findings or changes.
        return 2 if isinstance(error, OptionError) or name in ("audit", "diff", "watch") else 1
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    return status
