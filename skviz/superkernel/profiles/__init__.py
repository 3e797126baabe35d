"""Measured time: reading profiles, joining them to a dump, and what they say of fusion."""
