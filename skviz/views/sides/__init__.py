"""Two runs on one canvas, A above B: which node is which, what differs, and where each stands."""
