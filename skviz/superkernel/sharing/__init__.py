"""Making a model fit to hand over: anonymous, or small."""
