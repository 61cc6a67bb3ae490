"""From paths to a Report: find, read in parallel, check each run, result and round, then apply the policy."""
