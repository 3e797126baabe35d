"""Crashes and hangs: reading their reports, and finding their place in a dump."""
