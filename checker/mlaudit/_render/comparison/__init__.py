"""The forms in which a comparison is written."""
