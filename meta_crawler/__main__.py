"""`python -m meta_crawler` is the `meta-crawler` command."""

import sys

from meta_crawler.cli import main

sys.exit(main())
