"""A run's state, from its header to its stop, and what drives it."""
