"""The ways to score a result's runs. Other layers use these names only, and know no method itself."""

from .interface import Method, RunsWanted, Score
from .registry import METHODS, method_of
