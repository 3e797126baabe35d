"""GE's graphs, and the ways in which they can be sorted."""
