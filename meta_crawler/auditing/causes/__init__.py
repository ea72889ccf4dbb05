"""From findings to causes: one thing to do or to know, with all the findings that it explains."""

from meta_crawler.auditing.causes.gathering import Causes, causes_of

__all__ = ["Causes", "causes_of"]
