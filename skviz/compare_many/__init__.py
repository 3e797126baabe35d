"""Many ranks or graphs at once: which are the same, and how the odd ones differ."""
