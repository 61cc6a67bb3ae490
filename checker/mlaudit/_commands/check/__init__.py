"""`mlaudit check`."""
