"""What a workload is, and how it is found and given its rules."""
