"""Feed exports that never leave a broken file."""
