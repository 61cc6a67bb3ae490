"""Logs of events: their lines, launches and secrets, whether the log is finished or still growing."""
