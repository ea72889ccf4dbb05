"""The project's own signals."""

# A page's record has reached the feeds. Handlers get `page`: the MetaItem as the spider made it,
# whatever the pipelines then returned in its place.
page_recorded = object()
