"""Renderers. Nothing else prints."""
