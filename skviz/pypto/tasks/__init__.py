"""The whole kernel: its tasks across the cores, what they waited for, and their dispatch."""
