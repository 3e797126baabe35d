"""From a dump and the user's settings to a run, checked against the record."""
