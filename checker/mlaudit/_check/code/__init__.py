"""Holds logs against the code that was submitted with them. None of it is ever run."""
