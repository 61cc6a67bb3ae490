"""`mlaudit init`."""
