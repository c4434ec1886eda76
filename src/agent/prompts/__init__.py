"""All text that a model reads, by the layer that sends it."""
