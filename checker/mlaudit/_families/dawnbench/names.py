"""What tells an entry from a log."""

LOG_FORMAT = "dawnbench"
ENTRY_SUFFIXES = (".json", ".tsv")
