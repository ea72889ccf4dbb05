"""What changed between two known states of a site."""
