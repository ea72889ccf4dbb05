"""Audit, diff and the HTML report. They read records and nothing else."""
