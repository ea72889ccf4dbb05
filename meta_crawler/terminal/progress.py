"""A progress bar on standard error. It is slow to import."""

from rich import progress
from rich.console import Console


def progress_bar(things: str) -> progress.Progress:
    """Its task has a field `failures`."""
    return progress.Progress(
        progress.SpinnerColumn(),
        progress.BarColumn(),
        progress.TextColumn(f"{{task.completed:,}} of {{task.total:,}} {things}"),
        progress.TextColumn("{task.fields[failures]:,} failed"),
        progress.TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        refresh_per_second=5,
    )
