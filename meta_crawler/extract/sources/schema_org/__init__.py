"""schema.org, in its three syntaxes."""
