"""The replay of GE's topological sorts and of its delay pass."""
