deviation: all
infinity: refused
runs_until: 2025-11
scaling: computed
seeds: required
severities: {clock-unit: error, convergence-too-fast: error, convergence-unknown: error, duplicate-run: error, no-reference-point: error,
  resumed-run: error, system-field: error, target-off-clock: error, time-backwards: error, work-after-clock: error,
  evaluated-after-stop: warning, fast-stretch: warning, gap-before-clock: warning, training-before-clock: error}
system:
  essential: [accelerator_memory_capacity, accelerator_model_name, framework, host_memory_capacity, host_processor_model_name,
    operating_system]
  essential_unless_preview: [host_processor_core_count or host_processor_vcpu_count]
  expected: [accelerator_host_interconnect, accelerator_interconnect, accelerator_memory_configuration, cooling,
    host_memory_configuration, host_networking, host_networking_topology, host_storage_capacity, host_storage_type,
    other_software_stack]
  accelerators: {V100: 250, A30: 165, A100: 250, L40: 300, H100: 350, H200: 600, B200: 1000, B300: 1100, MI300X: 750,
    MI325X: 1000, MI350X: 1000, MI355X: 1400}
  statuses: [Available on-premise, Available cloud, Preview, 'Research, Development, or Internal (RDI)']
title: MLPerf Training 5.1
common:
  submission_benchmark: {}
  submission_division:
    one_of: [closed, open]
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
    metadata: [epoch_count or samples_count]
    fields:
      epoch_count: {above: 0, needs: first_epoch_num}
      samples_count: {at_least: 0}
  block_stop:
    count: 1+
    or: epoch_stop
    metadata: [first_epoch_num or samples_count]
  epoch_start:
    count: 1+
    or: block_start
    metadata: [epoch_num or samples_count]
  epoch_stop:
    count: 1+
    or: block_stop
    metadata: [epoch_num or samples_count]
  eval_start:
    count: 1+
    or: block_start
    metadata: [epoch_num or samples_count]
  eval_stop:
    count: 1+
    or: block_stop
    metadata: [epoch_num or samples_count]
  train_samples:
    none_of: ['']
    hyperparameter: false
  eval_samples:
    none_of: ['']
    hyperparameter: false
  submission_org:
    none_of: ['']
  submission_platform:
    none_of: ['']
closed:
  gradient_accumulation_steps: {above: 0}
open:
  init_stop:
    within: {of: init_start, minutes: 240}
benchmarks:
  dlrm_dcnv2:
    title: Recommendation
    runs: 10
    pace: {samples: 4195197692, throughput: training and evaluation}
    target: {better: higher, at_least: 0.80275, at_most: 1}
    open_target: {at_most: 1}
    convergence: {axis: epoch_num}
    schedule: {every: 0.05, tolerance: 0.005, section: Quality measure}
    closed:
      train_samples:
        written: {equals: 4195197692, tolerance: 20 * global_batch_size, section: Quality measure}
      eval_samples: {equals: 89137319}
      global_batch_size: {above: 0}
      opt_name: {equals: adagrad}
      opt_adagrad_epsilon: {equals: 1.0e-08}
      opt_adagrad_initial_accumulator_value: {equals: 0}
      opt_adagrad_learning_rate_decay: {equals: 0}
      opt_base_learning_rate: {at_least: 0}
      opt_learning_rate_decay_start_step: {equals: 0}
      opt_learning_rate_decay_steps: {equals: 0}
      opt_learning_rate_warmup_steps: {equals: 0}
      opt_weight_decay: {equals: 0}
  flux1:
    title: Text to image
    runs: 10
    pace: {throughput: training}
    target: {better: lower, at_most: 0.586, above: 0}
    open_target:
      other_keys: [averaged_validation_loss]
      axes: [epoch_num]
    values: {eval_interval: 262144}
    schedule: {every: values.eval_interval, tolerance: global_batch_size, section: Quality measure}
    open:
      eval_accuracy: {count: 1+, hyperparameter: false}
      averaged_validation_loss:
        count: any
        metadata: [samples_count]
        hyperparameter: false
    closed:
      train_samples:
        written: {equals: 1099776, section: Training and Test Sets; the figure is the reference's}
      eval_samples:
        written: {equals: 29696, section: Quality measure; the figure is the reference's}
      evaluation_frequency: {equals: 262144}
      global_batch_size: {count: 1+, at_least: 0}
      opt_name: {equals: adamw}
      opt_adamw_beta_1: {equals: 0.9}
      opt_adamw_beta_2: {equals: 0.95}
      opt_adamw_epsilon: {equals: 1.0e-08}
      opt_adamw_weight_decay: {equals: 0.1}
      opt_base_learning_rate: {at_least: 0}
      opt_gradient_clip_norm: {equals: 1}
      opt_learning_rate_warmup_steps: {at_least: 0}
  llama2_70b_lora:
    title: Large language model fine-tuning
    runs: 10
    pace: {throughput: training}
    target: {better: lower, at_most: 0.925, above: 0}
    open_target:
      below: 1
      axes: [epoch_num]
    values: {eval_interval: 384}
    schedule: {every: values.eval_interval, first: (floor(0.125 * global_batch_size + 2) + 1) * ceil(values.eval_interval
        / global_batch_size) * global_batch_size, tolerance: global_batch_size, section: Quality measure}
    closed:
      train_samples:
        written: {equals: 3901, section: Training and Test Sets; the figure is the reference's}
      eval_samples:
        written: {equals: 173, section: Quality measure; the figure is the reference's}
      global_batch_size: {above: 0}
      lora_alpha:
        at_least: 0
        written: {equals: 32, section: Hyperparameters}
      lora_dropout:
        count: any
        at_least: 0
        written: {equals: 0.1, section: Hyperparameters}
      lora_rank: {equals: 16}
      opt_adamw_weight_decay:
        at_least: 0
        written: {equals: 0.0001, section: Hyperparameters}
      opt_base_learning_rate: {at_least: 0}
      opt_gradient_clip_norm:
        at_least: 0
        written: {equals: 0.3, section: Hyperparameters}
      opt_learning_rate_training_steps: {at_least: 0}
  llama31_405b:
    title: Large language model pretraining
    runs: 3
    pace: {throughput: training}
    target: {better: lower, at_most: 5.6, above: 0}
    open_target:
      axes: [epoch_num]
    convergence: {slack: 46080, slack_withdrawn: v5.0 Specific Rules}
    values: {eval_interval: 18432, warmup_steps: ceil(8000 * 1152 / global_batch_size), decay_steps: ceil(1200000
        * 1152 / global_batch_size) - values.warmup_steps}
    schedule: {every: values.eval_interval, tolerance: global_batch_size, section: Quality measure, first: (floor(0.0026
        * global_batch_size + 12) + 1) * ceil(values.eval_interval / global_batch_size) * global_batch_size}
    common:
      eval_samples: {equals: 5760}
      global_batch_size: {above: 0}
      gradient_accumulation_steps: {above: 0}
      init_checkpoint_step: {equals: 0}
      max_sequence_length: {equals: 8192}
      opt_name: {equals: adamw}
      opt_adamw_beta_1: {at_least: 0}
      opt_adamw_beta_2: {at_least: 0}
      opt_adamw_epsilon: {at_least: 0}
      opt_adamw_weight_decay: {at_least: 0}
      opt_base_learning_rate: {at_least: 0}
      opt_end_learning_rate: {at_least: 0}
      opt_gradient_clip_norm: {at_least: 0}
      opt_learning_rate_decay_schedule: {}
      opt_learning_rate_decay_steps: {at_least: 0}
      opt_learning_rate_warmup_steps: {at_least: 0}
    closed:
      dropout:
        count: any
        at_least: 0
        written: {equals: 0, section: Hyperparameters}
      opt_adamw_beta_1: {equals: 0.9}
      opt_adamw_beta_2: {equals: 0.95}
      opt_adamw_epsilon: {equals: 1.0e-05}
      opt_adamw_weight_decay: {equals: 0.1}
      opt_base_learning_rate: {formula: 8e-5 * global_batch_size / 1152, tolerance: 5.001e-09}
      opt_end_learning_rate:
        written: {equals: 8.0e-07, section: Hyperparameters}
      opt_gradient_clip_norm: {equals: 1}
      opt_learning_rate_decay_schedule: {equals: cosine with linear warmup}
      opt_learning_rate_decay_steps: {formula: values.decay_steps}
      opt_learning_rate_warmup_steps:
        written: {formula: values.warmup_steps, tolerance: 0.999, section: Hyperparameters}
  llama31_8b:
    title: Small language model pretraining
    runs: 10
    pace: {throughput: training}
    target: {better: lower, at_most: 3.3, above: 0}
    open_target:
      at_most: 3.3
      axes: [epoch_num]
    schedule: {every: 12288, tolerance: global_batch_size, section: Quality measure}
    closed:
      eval_samples: {equals: 1024}
      dropout:
        count: any
        at_least: 0
        written: {equals: 0, section: Hyperparameters}
      global_batch_size: {above: 0}
      max_sequence_length: {equals: 8192}
      max_steps: {equals: 1200000}
      opt_name: {equals: adamw}
      opt_adamw_beta_1: {equals: 0.9}
      opt_adamw_beta_2: {equals: 0.95}
      opt_adamw_epsilon: {equals: 1.0e-05}
      opt_adamw_weight_decay: {equals: 0.1}
      opt_base_learning_rate: {at_least: 0}
      opt_end_learning_rate:
        at_least: 0
        written: {formula: 0.1 * opt_base_learning_rate, section: Hyperparameters}
      opt_gradient_clip_norm: {equals: 1}
      opt_learning_rate_decay_schedule: {equals: cosine with linear warmup}
      opt_learning_rate_decay_steps: {formula: 1200000 - opt_learning_rate_warmup_steps}
      opt_learning_rate_warmup_steps: {at_least: 0}
  retinanet:
    title: Object detection, light weight
    runs: 5
    target: {better: higher, at_least: 0.34, below: 1}
    pace: {samples: 1170301, throughput: training}
    convergence: {axis: epoch_num}
    closed:
      global_batch_size: {above: 0}
      opt_base_learning_rate: {at_least: 0}
      opt_learning_rate_warmup_factor: {at_least: 0}
      opt_weight_decay: {at_least: 0, equals: 0}
      opt_name: {equals: adam}
      opt_learning_rate_warmup_epochs:
        at_least: 0
        written: {type: integer, section: Hyperparameters}
    open_target: {below: 1}
    schedule: {every: 1, section: Quality measure}
    aliases: []
    formerly: [ssd]
  rgat:
    title: Graph node classification
    runs: 10
    pace: {samples: 94605581, throughput: training and evaluation}
    target: {better: higher, at_least: 0.72, below: 1}
    open_target: {below: 1}
    convergence: {axis: epoch_num}
    schedule: {every: 0.05, tolerance: 0.0125, section: Quality measure}
    closed:
      train_samples:
        written: {equals: 94605581, section: Training and Test Sets; the figure is the reference's}
      eval_samples:
        written: {equals: 788379, section: Quality measure; the figure is the reference's}
      global_batch_size: {above: 0}
      opt_name: {equals: adam}
      opt_base_learning_rate: {at_least: 0}
    aliases: []
    formerly: [gnn]
