"""Whether one group of runs is slower than another, and why."""
