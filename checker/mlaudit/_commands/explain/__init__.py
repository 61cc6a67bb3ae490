"""`mlaudit explain`."""
