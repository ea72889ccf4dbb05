"""The project's downloader middlewares."""
