"""A PyPTO program, and the core that it runs on."""
