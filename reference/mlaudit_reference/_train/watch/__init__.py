"""Holds a run's log to what its loop did. Only the two observers import a framework."""
