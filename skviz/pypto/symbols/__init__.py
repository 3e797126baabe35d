"""The names that the code generator gives to buffers, types and tile tensors."""
