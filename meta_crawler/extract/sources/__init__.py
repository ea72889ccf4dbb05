"""What a page declares, a module for each protocol."""
