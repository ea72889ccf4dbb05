"""The record, and the files that hold records."""
