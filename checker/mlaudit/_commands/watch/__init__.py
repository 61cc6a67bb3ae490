"""Follows a log while its job runs."""
