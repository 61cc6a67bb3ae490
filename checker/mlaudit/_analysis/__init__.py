"""What follows from reports: rankings, triage, differences and reference points."""
