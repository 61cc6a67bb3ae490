"""Records in a committee's file that it accepts a finding."""
