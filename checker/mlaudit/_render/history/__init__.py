"""The history as tables, text, CSV and JSON."""
