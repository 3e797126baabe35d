"""Changes that may save launches. Each is replayed, because some make things worse."""
