extends: training-2.0
title: MLPerf Training 2.1
runs_until: 2022-11
reference: ../reference/training-2.1.json

benchmarks:
  bert:
    closed:
      # The official checker took up the new name only after this round's deadline.
      opt_epsilon: {count: any}
      opt_lamb_epsilon: {or: opt_epsilon, at_least: 0, severity: warning}
