"""The view of a whole kernel: its tasks across the cores."""
