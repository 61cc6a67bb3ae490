"""The interactive page on which a round is reviewed."""
