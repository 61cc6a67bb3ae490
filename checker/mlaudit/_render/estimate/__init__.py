"""Estimates as text and as JSON."""
