extends: hpc-1.0
title: MLPerf HPC 2.0
runs_until: 2022-11
reference: ../reference/hpc-2.0.json
scaling: computed
