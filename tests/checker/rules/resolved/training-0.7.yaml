deviation: trimmed
infinity: refused
runs_until: 2020-07
scaling: stored
seeds: unchecked
severities: {clock-unit: warning, convergence-too-fast: warning, convergence-unknown: warning, duplicate-run: warning,
  no-reference-point: warning, resumed-run: warning, system-field: warning, target-off-clock: warning, time-backwards: warning,
  work-after-clock: warning, evaluated-after-stop: note, fast-stretch: note, gap-before-clock: note}
system:
  essential: [accelerator_memory_capacity, accelerator_model_name, framework, host_memory_capacity, host_processor_model_name,
    operating_system]
  essential_unless_preview: [host_processor_core_count or host_processor_vcpu_count]
  expected: [accelerator_host_interconnect, accelerator_interconnect, accelerator_memory_configuration, cooling,
    host_memory_configuration, host_networking, host_networking_topology, host_storage_capacity, host_storage_type,
    other_software_stack]
  accelerators: {V100: 250, A30: 165, A100: 250, L40: 300, H100: 350, H200: 600, B200: 1000, B300: 1100, MI300X: 750,
    MI325X: 1000, MI350X: 1000, MI355X: 1400}
title: MLPerf Training 0.7
common:
  submission_benchmark: {}
  submission_division:
    one_of: [closed, open]
  submission_org:
    none_of: ['']
  submission_platform:
    none_of: ['']
  submission_status:
    one_of: [cloud, onprem, preview, research]
  cache_clear:
    count: 1+
    written:
      none_of: [false]
      section: Data State at Start of Run
      help: flush the page cache or restart before each run
  init_start:
    count: 1+
    before: [init_stop, run_start]
  init_stop:
    after: [init_start]
    before: [run_start]
    within: {of: init_start, minutes: 20}
  run_start:
    after: [init_stop]
  run_stop:
    after: [run_start]
    metadata: [status]
  block_start:
    count: 1+
    or: epoch_start
    after: [run_start]
    metadata: [epoch_count]
    fields:
      epoch_count: {above: 0, needs: first_epoch_num}
  block_stop:
    count: 1+
    or: epoch_stop
    metadata: [first_epoch_num]
  epoch_start:
    count: 1+
    or: block_start
    metadata: [epoch_num]
  epoch_stop:
    count: 1+
    or: block_stop
    metadata: [epoch_num]
  eval_start:
    count: 1+
    or: block_start
    metadata: [epoch_num]
  eval_stop:
    count: 1+
    or: block_stop
    metadata: [epoch_num]
  train_samples:
    none_of: ['']
    hyperparameter: false
  eval_samples:
    none_of: ['']
    hyperparameter: false
benchmarks:
  bert:
    title: Language modelling
    runs: 10
    pace: {throughput: training and evaluation}
    target:
      better: higher
      at_least: 0.706 if global_batch_size >= 8192 else 0.712
      below: 1
      assume: {global_batch_size: 1}
      from_checkpoints: true
    convergence: {axis: epoch_num}
    closed:
      eval_samples:
        written: {at_least: 10000, section: Quality measure; the figure is the reference's}
      global_batch_size: {above: 0}
      num_warmup_steps: {at_least: 0}
      start_warmup_step: {type: number}
      opt_base_learning_rate: {at_least: 0}
      opt_epsilon: {at_least: 0}
      opt_lamb_beta_1: {at_least: 0}
      opt_lamb_beta_2: {at_least: 0}
      opt_lamb_weight_decay_rate: {at_least: 0}
      opt_learning_rate_training_steps: {at_least: 0}
      opt_learning_rate_warmup_steps: {at_least: 0}
  dlrm:
    title: Recommendation
    runs: 5
    pace: {samples: 4195197692}
    target: {better: higher, at_least: 0.8025, below: 1}
    convergence: {axis: epoch_num}
    closed:
      eval_samples:
        written: {equals: 89137319, tolerance: 1, section: Quality measure; the figure is the reference's}
      global_batch_size: {above: 0}
      lr_decay_start_steps: {at_least: 0}
      opt_base_learning_rate: {at_least: 0}
      opt_learning_rate_warmup_steps: {at_least: 0}
      sgd_opt_base_learning_rate: {at_least: 0}
      sgd_opt_learning_rate_decay_poly_power: {equals: 2}
      sgd_opt_learning_rate_decay_steps: {at_least: 0}
  gnmt:
    title: Translation, recurrent
    runs: 10
    target: {better: higher, at_least: 0.24, below: 1}
    convergence: {axis: epoch_num}
    schedule: {every: 1, section: Quality measure}
    closed:
      eval_samples:
        written: {equals: 3003, section: Quality measure; the figure is the reference's}
      global_batch_size: {above: 0}
      max_sequence_length: {above: 0}
      opt_base_learning_rate: {at_least: 0}
      opt_learning_rate_alt_decay_func: {}
      opt_learning_rate_alt_warmup_func: {}
      opt_learning_rate_decay_factor: {at_least: 0}
      opt_learning_rate_decay_interval: {at_least: 0}
      opt_learning_rate_decay_steps: {at_least: 0}
      opt_learning_rate_remain_steps: {at_least: 0}
      opt_learning_rate_warmup_steps: {at_least: 0}
  maskrcnn:
    title: Object detection, heavy weight
    aliases: [mask]
    runs: 5
    pace: {samples: 117266, throughput: training and evaluation}
    target:
      metrics:
        BBOX: {better: higher, at_least: 0.377, below: 1}
        SEGM: {better: higher, at_least: 0.339, below: 1}
    convergence: {axis: epoch_num}
    schedule: {every: 1, section: Quality measure}
    closed:
      global_batch_size: {above: 0}
      max_image_size:
        at_least: 0
        written: {equals: 1333, section: Hyperparameters; the figure is the reference's}
      min_image_size:
        at_least: 0
        written: {equals: 800, section: Hyperparameters; the figure is the reference's}
      num_image_candidates: {at_least: 0, multiple_of: 1000}
      opt_base_learning_rate: {at_least: 0, multiple_of: 0.02}
      opt_learning_rate_decay_factor: {equals: 0.1}
      opt_learning_rate_decay_steps:
        length: 2
        each: {at_least: 0}
        written: {satisfies: '(value[0] * global_batch_size / 96000 + 0.02) % 1 < 0.04 and abs(value[1] - value[0]
            * 4 / 3) < 2', means: '60000 and 80000, times 16 / global_batch_size and a whole number of tenths',
          section: Hyperparameters}
      opt_learning_rate_warmup_factor: {above: 0}
      opt_learning_rate_warmup_steps: {at_least: 0}
  minigo:
    title: Reinforcement learning
    runs: 10
    target: {better: higher, at_least: 0.5, below: 1, off_clock: true}
    convergence: {axis: epoch_num}
    closed:
      block_start: {replace: true, count: 1+, or: epoch_start}
      block_stop:
        metadata: []
      train_samples: {count: any}
      eval_samples: {count: any}
      actual_selfplay_games_per_generation: {count: 1+, at_least: 8192, hyperparameter: false}
      min_selfplay_games_per_generation: {equals: 8192}
      lr_boundaries:
        type: [list, number, text]
      lr_rates:
        type: [list, number, text]
      train_batch_size: {above: 0}
  resnet:
    title: Image classification
    runs: 5
    pace: {samples: 1281167, throughput: training}
    target: {better: higher, at_least: 0.759, below: 1}
    convergence: {axis: epoch_num}
    schedule: {every: 4, from: 4, section: Quality measure}
    values: {is_allowed_decay: whole(log2(value / 1e-4))}
    closed:
      train_samples:
        written: {equals: 1281167, tolerance: global_batch_size, section: Training and Test Sets; the figure is
            the reference's}
      global_batch_size: {above: 0}
      opt_name:
        one_of: [lars, sgd]
      lars_epsilon:
        when: {opt_name: lars}
        equals: 0
      lars_opt_base_learning_rate:
        when: {opt_name: lars}
        at_least: 0
      lars_opt_end_learning_rate:
        when: {opt_name: lars}
        equals: 0.0001
      lars_opt_learning_rate_decay_poly_power:
        when: {opt_name: lars}
        equals: 2
      lars_opt_learning_rate_decay_steps:
        when: {opt_name: lars}
        type: [number, text]
      lars_opt_learning_rate_warmup_epochs:
        when: {opt_name: lars}
        at_least: 0
      lars_opt_momentum:
        when: {opt_name: lars}
        type: [number, text]
        written: {satisfies: global_batch_size >= 32000 or abs(value - 0.9) < 1e-6, means: 0.9 below a batch of
            32k, section: Hyperparameters}
      lars_opt_weight_decay:
        when: {opt_name: lars}
        satisfies: values.is_allowed_decay
        means: 0.0001 times a power of 2
      model_bn_span:
        when: {opt_name: sgd}
        at_least: 0
      opt_learning_rate_warmup_epochs:
        when: {opt_name: sgd}
        at_least: 0
        written: {type: integer, section: Hyperparameters}
      sgd_opt_base_learning_rate:
        when: {opt_name: sgd}
        at_least: 0
        multiple_of: 0.001
      sgd_opt_end_learning_rate:
        when: {opt_name: sgd}
        equals: 0.0001
      sgd_opt_learning_rate_decay_poly_power:
        when: {opt_name: sgd}
        at_least: 0
        written: {equals: 2, section: Hyperparameters}
      sgd_opt_learning_rate_decay_steps:
        when: {opt_name: sgd}
        at_least: 0
        written: {type: integer, section: Hyperparameters}
      sgd_opt_momentum:
        when: {opt_name: sgd}
        at_least: 0
        written: {equals: 0.9, section: Hyperparameters}
      sgd_opt_weight_decay:
        when: {opt_name: sgd}
        satisfies: values.is_allowed_decay
        means: 0.0001 times a power of 2
  ssd:
    title: Object detection, light weight
    runs: 5
    target: {better: higher, at_least: 0.23, below: 1}
    pace: {samples: 117266}
    convergence: {axis: epoch_num}
    closed:
      global_batch_size: {above: 0}
      max_samples:
        one_of: [1, 50]
      model_bn_span: {at_least: 1}
      opt_base_learning_rate: {at_least: 0}
      opt_learning_rate_decay_boundary_epochs:
        each: {at_least: 0}
        satisfies: whole(value[1] / 5)
        means: a second boundary that is a multiple of 5
      opt_learning_rate_warmup_factor: {at_least: 0}
      opt_learning_rate_warmup_steps: {at_least: 1}
      opt_weight_decay: {at_least: 0}
  transformer:
    title: Translation, non-recurrent
    runs: 10
    target: {better: higher, at_least: 0.25, below: 1}
    pace: {samples: 4590101}
    convergence: {axis: epoch_num}
    schedule: {every: 1, section: Quality measure}
    closed:
      eval_samples:
        written: {equals: 3003, section: Quality measure; the figure is the reference's}
      global_batch_size: {above: 0}
      max_sequence_length:
        above: 0
        metadata: [method]
        fields:
          method:
            one_of: [discard, truncate]
      opt_name:
        one_of: [adam, lazy_adam]
      opt_adam_beta_1: {at_least: 0}
      opt_adam_beta_2: {at_least: 0}
      opt_adam_epsilon: {equals: 1.0e-09}
      opt_base_learning_rate: {above: 0}
      opt_learning_rate_warmup_steps: {at_least: 0}
