extends: training-4.0
title: MLPerf Training 4.1
runs_until: 2024-11
reference: ../reference/training-4.1.json
seeds: required
deviation: all
severities: {convergence-too-fast: error, convergence-unknown: error, no-reference-point: error}
system:
  statuses: [Available on-premise, Available cloud, Preview, "Research, Development, or Internal (RDI)"]

common:
  submission_status: null

benchmarks:
  resnet: null
  unet3d: null
