"""A PATH as named files: folders, archives, and the limits on both."""
