"""The history and estimates as tables, text, CSV and JSON."""
