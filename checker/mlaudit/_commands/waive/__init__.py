"""Records in a committee's file that it accepts a finding, or what it decided about a result."""
