"""Reading an `sk_meta` folder: one module for each kind of file."""
