"""The forms in which a log's events are written for other tools."""
