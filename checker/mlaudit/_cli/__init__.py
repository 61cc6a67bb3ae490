"""The `mlaudit` command: it lists the commands, runs the chosen one, and reports a failure."""
