log_format: mll
quality_precision: single
runs_until: 2019-07
scaling: stored
seeds: unchecked
severities: {clock-unit: warning, benchmark-mismatch: warning, clock-restarted: warning, conflicting-values: warning,
  disallowed-value: warning, duplicate-run: warning, evaluated-after-stop: note, event-order: warning, fast-stretch: note,
  fixed-value: warning, gap-before-clock: note, init-too-long: warning, missing-event: warning, missing-metadata: warning,
  not-a-number: warning, pace-differs: note, resumed-run: warning, system-field: warning, system-unreadable: warning,
  target-missed: warning, target-off-clock: warning, time-backwards: warning, two-launches: warning, unknown-benchmark: warning,
  unreadable-event: warning, work-after-clock: warning, wrong-type: warning}
system: {file: 'systems/{system}.json', schema: system}
title: MLPerf Training 0.6
common:
  run_start:
    after: [init_stop]
  run_stop:
    after: [run_start]
    metadata: [status]
  submission_benchmark: {}
  submission_division:
    one_of: [closed, open]
  submission_org:
    none_of: ['']
  submission_platform:
    none_of: ['']
  submission_status:
    one_of: [cloud, onprem, research]
  submission_poc_name:
    none_of: ['']
  submission_entry:
    none_of: ['']
  cache_clear:
    count: 1+
    equals: true
    before: [init_start]
  init_start:
    count: 1+
    before: [init_stop, run_start]
  init_stop:
    after: [init_start]
    before: [run_start]
    within: {of: init_start, minutes: 20}
  block_start:
    count: 1+
    after: [run_start]
    metadata: [first_epoch_num, epoch_count]
    fields:
      epoch_count: {above: 0}
  block_stop:
    count: 1+
    after: [block_start]
    metadata: [first_epoch_num]
  epoch_start:
    count: 1+
    after: [run_start]
    metadata: [epoch_num]
  epoch_stop:
    count: 1+
    after: [epoch_start]
    metadata: [epoch_num]
  eval_start:
    count: 1+
    after: [run_start]
    metadata: [epoch_num]
  eval_stop:
    count: 1+
    after: [eval_start]
    metadata: [epoch_num]
  global_batch_size: {above: 0}
benchmarks:
  gnmt:
    title: Translation, recurrent
    runs: 10
    target: {at_least: 24}
    convergence: {axis: epoch_num}
    common:
      max_sequence_length: {above: 0}
      opt_base_learning_rate: {above: 0}
      opt_learning_rate_alt_decay_func: {type: boolean}
      opt_learning_rate_alt_warmup_func: {type: boolean}
      opt_learning_rate_decay_factor: {above: 0}
      opt_learning_rate_decay_interval: {above: 0}
      opt_learning_rate_decay_steps: {above: 0}
      opt_learning_rate_remain_steps: {above: 0}
      opt_learning_rate_warmup_steps: {above: 0}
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
    pace: {samples: 117266}
    common:
      num_image_candidates: {above: 0}
      opt_base_learning_rate: {above: 0}
      opt_learning_rate_warmup_factor: {above: 0}
      opt_learning_rate_warmup_steps: {above: 0}
  minigo:
    title: Reinforcement learning
    aliases: [reinforcement]
    runs: 10
    target: {at_least: 0.5, off_clock: true}
    convergence: {axis: epoch_num}
    elapsed: {key: eval_result, field: timestamp}
    common:
      run_stop: {count: any}
      block_start: {count: any}
      block_stop: {count: any}
      eval_result:
        metadata: [iteration, timestamp]
        hyperparameter: false
      save_model: {count: 1+, hyperparameter: false}
      opt_base_learning_rate: {type: list}
      opt_learning_rate_decay_boundary_steps: {type: list}
      virtual_losses: {above: 0}
  resnet:
    title: Image classification
    runs: 5
    target: {at_least: 0.759}
    convergence: {axis: epoch_num}
    pace: {samples: 1281167}
    common:
      model_bn_span: {above: 0}
      opt_name:
        one_of: [lars, sgd]
      opt_base_learning_rate: {above: 0}
      opt_learning_rate_warmup_epochs: {above: 0}
      opt_learning_rate_decay_boundary_epochs:
        when: {opt_name: sgd}
        type: list
        none_of:
        - []
      lars_epsilon:
        when: {opt_name: lars}
        at_least: 0
      lars_opt_learning_rate_decay_poly_power:
        when: {opt_name: lars}
        above: 0
      lars_opt_learning_rate_decay_steps:
        when: {opt_name: lars}
        above: 0
      lars_opt_weight_decay:
        when: {opt_name: lars}
        above: 0
  ssd:
    title: Object detection, light weight
    runs: 5
    target: {at_least: 0.23}
    convergence: {axis: epoch_num}
    pace: {samples: 117266}
    common:
      max_samples: {above: 0}
      model_bn_span: {above: 0}
      opt_base_learning_rate: {above: 0}
      opt_learning_rate_warmup_factor: {at_least: 0}
      opt_learning_rate_warmup_steps: {above: 0}
      opt_weight_decay: {above: 0}
  transformer:
    title: Translation, non-recurrent
    runs: 10
    target: {at_least: 25}
    convergence: {axis: epoch_num}
    common:
      max_sequence_length: {above: 0}
      opt_name:
        one_of: [adam, lazy_adam]
      opt_adam_beta_1:
        one_of: [0.86, 0.9]
      opt_adam_beta_2:
        one_of: [0.92, 0.98, 0.997]
      opt_adam_epsilon: {above: 0}
      opt_base_learning_rate: {above: 0}
      opt_learning_rate_warmup_steps: {above: 0}
