"""Speed and memory, each measured beside its baseline. Run `python -m benchmarks`."""
