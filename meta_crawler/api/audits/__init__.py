"""`audit` as a function, and what `diff` shares with it."""
