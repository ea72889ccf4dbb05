"""The project file: finding and reading it, and what it may ask for."""
