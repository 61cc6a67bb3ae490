"""The reference workloads of the ruleset mini-1.0. Importing this package imports no framework.

job = plan_job("image_classification", hyperparameters={"global_batch_size": 128})
outcome = run_job(job, "logs/result_0.txt")
"""

from ._job import Job, Outcome
from ._launch import run_job
from ._plan import plan_job

__all__ = ["Job", "Outcome", "plan_job", "run_job"]
