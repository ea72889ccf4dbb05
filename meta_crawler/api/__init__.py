"""The calls that programs make: one page, and crawls."""
