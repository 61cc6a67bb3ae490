"""A round as a committee works through it."""
