"""The main text: where it is on each kind of page, what is no part of it, and how it is written."""
