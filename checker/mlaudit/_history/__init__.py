"""The table of past results: its rows, its file, and which of them may be compared."""
