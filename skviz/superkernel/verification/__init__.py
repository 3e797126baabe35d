"""Checking a replay against the compiler's own record."""
