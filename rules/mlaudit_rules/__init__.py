"""Bundled rulesets, reference convergence points and JSON Schemas. Data only."""
