"""What a page shows to a reader."""
