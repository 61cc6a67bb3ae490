"""Opens the archive of a package for checking."""
