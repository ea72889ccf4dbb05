"""The visits that wait, in this process or shared through Redis."""
