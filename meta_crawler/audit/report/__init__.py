"""The HTML report: one file that fetches nothing but the images in its previews."""

from meta_crawler.audit.report.document import check_target, write

__all__ = ["check_target", "write"]
