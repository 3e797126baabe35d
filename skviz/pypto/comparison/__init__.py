"""Two programs side by side: which kernel is faster, and how their leaves differ."""
