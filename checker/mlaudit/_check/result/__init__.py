"""The checks and the score that need all the runs of a result."""
