"""Recording results in the history, its trends, and a new result's place in it."""
