"""Audits and comparisons as text, JSON and CSV."""
