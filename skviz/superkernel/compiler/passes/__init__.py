"""The passes of the split, one a file. Each turns a list of scopes into another."""
