"""`mlaudit record`."""
