"""A run as summary lines, JSON, tables and graphs."""
