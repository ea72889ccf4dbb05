"""`meta-crawler mcp`."""

from functools import partial
from importlib.util import find_spec

from meta_crawler.cli.arguments import ArgumentParser, add_project_file, given_project_file
from meta_crawler.errors import OptionError
from meta_crawler.net import addresses


def run(argv: list[str]) -> int:
    parser = ArgumentParser(
        "meta-crawler mcp",
        description="Serve audits to a coding agent over standard input and output. It reads "
        "files only under the current folder, and reaches only public addresses and loopback.",
    )
    parser.add_argument(
        "--allow-private", action="store_true", help="also reach private addresses, as on a LAN"
    )
    add_project_file(parser)
    arguments = parser.parse_args(argv)
    if not find_spec("mcp"):
        raise OptionError("the server needs the extra mcp: pip install '.[mcp]'")
    if not arguments.allow_private:
        addresses.shut_out_private_networks()

    from meta_crawler.agents.server import serve

    serve(partial(given_project_file, arguments))
    return 0
