"""From a dump of logs to the runs that the rules say to submit."""
