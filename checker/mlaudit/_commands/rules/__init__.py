"""Shows what a ruleset requires, and what changed since another."""
