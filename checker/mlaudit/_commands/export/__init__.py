"""`mlaudit export`."""
