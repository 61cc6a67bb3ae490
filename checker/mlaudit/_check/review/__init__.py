"""What a committee brings to a check: its waivers, and the round before."""
