"""The table of results: what is compared, and the forms in which it is written."""
