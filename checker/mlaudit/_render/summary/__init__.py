"""The forms in which the table of results is written."""
