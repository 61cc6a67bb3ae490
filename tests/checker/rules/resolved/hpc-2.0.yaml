deviation: trimmed
infinity: refused
modes: {strong: time, weak: throughput}
runs_until: 2022-11
scaling: stored
seeds: distinct
severities: {clock-unit: warning, convergence-too-fast: warning, convergence-unknown: warning, duplicate-run: warning,
  no-reference-point: warning, resumed-run: warning, system-field: error, target-off-clock: warning, time-backwards: warning,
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
title: MLPerf HPC 2.0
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
    within: {of: init_start, minutes: 30}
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
  staging_start:
    count: any
    after: [run_start]
  staging_stop:
    count: any
    after: [staging_start]
closed:
  gradient_accumulation_steps: {above: 0, count: any}
  accelerators_per_node: {at_least: 0}
  number_of_nodes: {above: 0}
  gradient_accumulation_frequency: {count: any, above: 0}
benchmarks:
  cosmoflow:
    title: Cosmological parameter prediction
    runs: 10
    target: {key: eval_error, better: lower, at_most: 0.124, above: 0}
    pace: {samples: 524288}
    convergence: {axis: epoch_num}
    closed:
      dropout: {count: any, at_least: 0, below: 1}
      global_batch_size: {above: 0}
      opt_name:
        one_of: [sgd, SGD]
      opt_base_learning_rate: {at_least: 0}
      opt_learning_rate_decay_boundary_epochs:
        each: {at_least: 0}
        written:
          each: {above: 0}
          section: Hyperparameters and Optimizer
      opt_learning_rate_decay_factor:
        each: {at_least: 0}
        written:
          each: {above: 0, below: 1}
          section: Hyperparameters and Optimizer
      opt_learning_rate_warmup_epochs: {at_least: 0}
      opt_learning_rate_warmup_factor: {at_least: 0}
      opt_weight_decay: {count: any, at_least: 0}
      sgd_opt_momentum:
        count: any
        at_least: 0
        written: {equals: 0.9, section: Hyperparameters and Optimizer}
  deepcam:
    title: Climate segmentation
    runs: 5
    pace: {samples: 121266, throughput: training}
    target: {better: higher, at_least: 0.82, at_most: 1}
    convergence: {axis: epoch_num}
    closed:
      train_samples: {equals: 121266}
      eval_samples: {equals: 15158}
      seed: {above: 0, hyperparameter: false}
      batchnorm_group_size: {above: 0}
      global_batch_size: {above: 0}
      gradient_accumulation_frequency: {count: 1}
      opt_name:
        one_of: [Adam, AdamW, LAMB]
      opt_betas:
        length: 2
        each: {at_least: 0}
      opt_eps: {equals: 1.0e-06, tolerance: 1.0e-15}
      opt_lr: {above: 0}
      opt_weight_decay: {count: any, at_least: 0}
      opt_bias_correction:
        when: {opt_name: LAMB}
        equals: true
      opt_grad_averaging:
        when: {opt_name: LAMB}
        equals: true
      opt_max_grad_norm:
        when: {opt_name: LAMB}
        equals: 1
      scheduler_type:
        one_of: [cosine_annealing, multistep]
      scheduler_lr_warmup_factor: {at_least: 1}
      scheduler_lr_warmup_steps: {at_least: 0}
      scheduler_eta_min:
        when: {scheduler_type: cosine_annealing}
        at_least: 0
      scheduler_t_max:
        when: {scheduler_type: cosine_annealing}
        at_least: 1
      scheduler_decay_rate:
        when: {scheduler_type: multistep}
        at_least: 0
        at_most: 1
      scheduler_milestones:
        when: {scheduler_type: multistep}
        type: [list, text]
  oc20:
    title: Catalyst force prediction
    runs: 5
    target: {key: eval_error, better: lower, at_most: 0.036, above: 0}
    pace: {samples: 2000000}
    convergence: {axis: epoch_num}
    closed:
      global_batch_size: {above: 0}
      opt_name: {equals: AdamW}
      opt_base_learning_rate:
        at_least: 0
        written: {above: 0, section: Hyperparameters and Optimizer}
      opt_learning_rate_decay_boundary_steps:
        each: {at_least: 0}
        written:
          each: {above: 0}
          section: Hyperparameters and Optimizer
      opt_learning_rate_decay_factor:
        at_least: 0
        written: {at_most: 1, section: Hyperparameters and Optimizer}
      opt_learning_rate_warmup_factor:
        at_least: 0
        written: {at_most: 1, section: Hyperparameters and Optimizer}
      opt_learning_rate_warmup_steps: {at_least: 0}
