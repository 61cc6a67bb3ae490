"""What the rules say of a configuration, before any training."""

from .planning import ConvergencePlan, Plan, plan
from .values import must_be_logged
