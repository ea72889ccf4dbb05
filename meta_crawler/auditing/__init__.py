"""Audit, diff and the HTML report. They read site files and feeds, as the same tables."""
