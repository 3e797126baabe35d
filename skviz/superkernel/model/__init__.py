"""A captured model, the compiler's record of it, and the types that results are made of."""
