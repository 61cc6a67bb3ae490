"""What changed between two states of a submissions repository."""
