"""Read a build folder as its host would serve it: with no network, and on every core."""
