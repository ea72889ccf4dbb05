"""The HTML report: one file that fetches nothing but the images in its previews."""

from meta_crawler.auditing.report.document import write_audit, write_comparison

__all__ = ["write_audit", "write_comparison"]
