"""The compiler's algorithm, done again: classify, split in rounds, post-process."""
