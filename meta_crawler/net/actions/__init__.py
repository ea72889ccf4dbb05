"""Tell an action, a link that may log out or change something, from a link to a page."""
