"""Checks and scores time-to-quality training benchmarks. Only the names in `__all__` are public."""

import lazy_loader

# __init__.pyi lists the names. Every command imports this file, and would otherwise load all the others.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
