"""How static hosts serve a folder: their spellings of a page, and their files of rules."""
