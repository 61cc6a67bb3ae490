"""Adds results to a history file."""
