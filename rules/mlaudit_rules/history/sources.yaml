# Where results.csv comes from. Its figures are computed from the logs that submitters published through
# MLCommons, under the Apache License 2.0.
repositories: github.com/mlcommons/training_results_v* and hpc_results_v*
retrieved: 2026-12-27
lacking_logs: the copies of the repositories had no file of 4 MiB or more
absent:
  - what: training-6.0 and training-6.1
    why: no copy of their repositories could be had; `mlaudit record --published` adds them from a clone
  - what: hpc-0.7, 15 results
    why: mlaudit has no rules for that round
  - what: Intel's 4 minigo results of training-0.5
    why: all the logs of their packages have 4 MiB or more
