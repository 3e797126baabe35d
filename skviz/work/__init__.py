"""Long work: its progress, background jobs, and the one pool of processes."""
