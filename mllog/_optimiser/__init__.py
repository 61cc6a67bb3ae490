"""Read the name and settings of a PyTorch or Keras optimiser, without importing either."""

from .names import SPELLINGS
from .reading import read_optimiser
from .wrappers import innermost, is_optimiser

__all__ = ["SPELLINGS", "innermost", "is_optimiser", "read_optimiser"]
