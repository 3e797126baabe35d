"""The memory that an order needs."""
