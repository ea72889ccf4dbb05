"""The release number, written here because a Scrapyd egg has no package metadata to ask."""

VERSION = "0.3.0"
