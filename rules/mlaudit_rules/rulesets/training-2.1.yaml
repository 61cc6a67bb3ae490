extends: training-2.0
title: MLPerf Training 2.1
runs_until: 2022-11
reference: ../reference/training-2.1.json
scaling: computed

benchmarks:
  bert:
    closed:
      opt_epsilon: null
      opt_lamb_epsilon: {severity: warning}  # results were published under the key's old name
