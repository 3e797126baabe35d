"""What the device did: measured times, crashes and hangs, where the reader already looks."""
