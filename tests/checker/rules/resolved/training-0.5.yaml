log_format: mlp
quality_precision: single
runs_until: 2018-12
scaling: stored
seeds: unchecked
severities: {clock-unit: warning, benchmark-mismatch: warning, clock-restarted: warning, conflicting-values: warning,
  disallowed-value: warning, duplicate-run: warning, evaluated-after-stop: note, event-order: warning, fast-stretch: note,
  fixed-value: warning, gap-before-clock: note, init-too-long: warning, missing-event: warning, missing-metadata: warning,
  not-a-number: warning, pace-differs: note, resumed-run: warning, system-field: warning, system-unreadable: warning,
  target-missed: warning, target-off-clock: warning, time-backwards: warning, two-launches: warning, unknown-benchmark: warning,
  unreadable-event: warning, work-after-clock: warning, wrong-type: warning}
system: {file: 'results/{system}/entry.json', schema: system-entry, organisation: submission.json}
title: MLPerf Training 0.5
common:
  run_start: {}
  run_stop:
    after: [run_start]
benchmarks:
  gnmt:
    title: Translation, recurrent
    runs: 10
    target: {at_least: 21.8}
    convergence: {axis: epoch_num}
  maskrcnn:
    title: Object detection, heavy weight
    aliases: [mask]
    runs: 5
    target:
      metrics:
        BBOX: {at_least: 0.377}
        SEGM: {at_least: 0.339}
      as_list: true
    convergence: {axis: epoch_num}
  minigo:
    title: Reinforcement learning
    aliases: [reinforcement]
    runs: 20
    other_run_counts: [10]
    target: {at_least: 0.4, off_clock: true}
    convergence: {axis: epoch_num}
  ncf:
    title: Recommendation
    runs: 100
    first_converged: 50
    target: {at_least: 0.635}
    convergence: {axis: epoch_num}
  resnet:
    title: Image classification
    runs: 5
    target: {at_least: 0.749}
    convergence: {axis: epoch_num}
  ssd:
    title: Object detection, light weight
    runs: 5
    target: {at_least: 0.212}
    convergence: {axis: epoch_num}
  transformer:
    title: Translation, non-recurrent
    runs: 10
    target: {at_least: 25}
    convergence: {axis: epoch_num}
