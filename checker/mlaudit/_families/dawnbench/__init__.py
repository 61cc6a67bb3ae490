"""Results that are DAWNBench entries: a JSON description each and, for training, a table."""
