"""Text, JSON, tables and the page. Each is a function of a value, and reads nothing that was checked."""
