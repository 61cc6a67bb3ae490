"""What the rules say of a configuration, before any training."""
