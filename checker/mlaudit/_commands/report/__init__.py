"""`mlaudit report`."""
