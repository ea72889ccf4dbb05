"""What is different about a crawl that Scrapyd runs."""

import os
import sys
from pathlib import Path
from typing import Any

from meta_crawler.errors import OptionError

_JOB_ARGUMENTS = ("_job", "_version")


def take_job_arguments(arguments: dict[str, Any]) -> dict[str, Any]:
    """Remove and give the arguments that are Scrapyd's own. Raises OptionError."""
    taken = {name: arguments.pop(name) for name in _JOB_ARGUMENTS if name in arguments}
    if taken and "SCRAPY_PROJECT" in os.environ:
        _require_deployed_version()
    return taken


def _require_deployed_version() -> None:
    """Raise OptionError if an installed copy hides the egg that was deployed."""
    import zipfile

    running = Path(__file__).parents[1]
    eggs = [Path(entry) for entry in sys.path if entry.endswith(".egg") and Path(entry).is_file()]
    ours = [egg for egg in eggs if zipfile.Path(egg, "meta_crawler/__init__.py").exists()]
    if ours and running.parent not in ours:
        raise OptionError(
            f"the copy of meta_crawler in {running} shadows the deployed version: "
            "uninstall it from Scrapyd's environment, or start Scrapyd in another folder"
        )
