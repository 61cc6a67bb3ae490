"""`mlaudit rules`."""
