"""A model by its layers: the repeats in it, and which of them split alike."""
