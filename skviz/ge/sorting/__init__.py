"""GE's topological sorts and its delay pass, done again."""
