"""What differs between two runs: their inputs, their scopes, and their first decision."""
