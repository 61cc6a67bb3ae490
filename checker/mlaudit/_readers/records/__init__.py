"""Readers of what any tool recorded: a file for each format, and what they share."""
