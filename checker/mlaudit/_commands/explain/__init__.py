"""Says what a finding's code means, and what to do about it."""
