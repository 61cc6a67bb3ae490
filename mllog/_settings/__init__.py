"""Reads settings from configurations, optimisers and PEFT models, without importing a framework."""
