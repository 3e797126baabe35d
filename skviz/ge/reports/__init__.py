"""Results as phrases, JSON, tables and graphs."""
