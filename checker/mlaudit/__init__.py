"""Checks and scores time-to-quality training benchmarks. Only the names in `__all__` are public."""

import lazy_loader

# __init__.pyi lists the names. Loading them all for every command would cost a round 1%, and one log 7%.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
