"""Reading one page into a record. Nothing here knows of the crawler or touches the network."""
