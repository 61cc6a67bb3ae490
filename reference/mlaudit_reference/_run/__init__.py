"""The command `run`, and the package that it writes."""
