"""The checks that need one log only."""
