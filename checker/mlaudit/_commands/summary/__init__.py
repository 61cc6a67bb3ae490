"""The table of results: who is compared with whom, and where each stands."""
