"""What follows from reports: rankings, differences and reference points."""
