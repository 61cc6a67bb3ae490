"""`mlaudit waive`."""
