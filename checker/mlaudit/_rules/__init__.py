"""The rule language: reading, inheriting, validating and compiling rule files."""
