"""`mlaudit calibrate`."""
