"""`mlaudit pack`."""
