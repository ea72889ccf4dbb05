"""Cleaners for dates, names, languages and text."""
