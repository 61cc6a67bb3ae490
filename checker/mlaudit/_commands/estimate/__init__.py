"""The time to train on a system that has no result."""
