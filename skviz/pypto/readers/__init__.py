"""Finding and reading PyPTO's files."""
