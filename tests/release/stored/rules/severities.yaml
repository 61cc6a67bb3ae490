# Deleting a milder severity brings the error back.
extends: training-2.1
severities: {duplicate-run: null}
benchmarks:
  bert: {closed: {opt_lamb_epsilon: {severity: null}}}
