"""Checks and scores logs, and gives the report as text, JSON, Markdown or for a CI runner."""
