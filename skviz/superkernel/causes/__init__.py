"""Why each scope ended and each kernel was left alone, worked out from a run's evidence."""
