"""PyPTO's cost model of one leaf on one core, done again."""
