deviation: trimmed
infinity: refused
runs_until: 2023-11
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
title: MLPerf Training 3.1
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
    metadata: [epoch_count or step_num]
    fields:
      epoch_count: {above: 0, needs: first_epoch_num}
      step_num: {at_least: 0}
  block_stop:
    count: 1+
    or: epoch_stop
    metadata: [first_epoch_num or step_num]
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
    metadata: [epoch_num or step_num]
  eval_stop:
    count: 1+
    or: block_stop
    metadata: [epoch_num or step_num]
  train_samples:
    none_of: ['']
    hyperparameter: false
  eval_samples:
    none_of: ['']
    hyperparameter: false
closed:
  gradient_accumulation_steps: {above: 0}
open:
  init_stop:
    within: {of: init_start, minutes: 240}
benchmarks:
  bert:
    title: Language modelling
    runs: 10
    pace: {throughput: training and evaluation, samples: 1}
    target: {better: higher, at_least: 0.72, below: 1, from_checkpoints: true}
    convergence:
      axis: epoch_num
      fallback: {key: train_samples, below: 100000}
    closed:
      eval_samples:
        written: {at_least: 10000, section: Quality measure; the figure is the reference's}
      global_batch_size: {above: 0}
      num_warmup_steps: {at_least: 0}
      start_warmup_step: {type: number}
      opt_base_learning_rate: {at_least: 0}
      opt_lamb_beta_1: {at_least: 0}
      opt_lamb_beta_2: {at_least: 0}
      opt_lamb_weight_decay_rate: {at_least: 0}
      opt_learning_rate_training_steps: {at_least: 0}
      opt_learning_rate_warmup_steps: {at_least: 0}
      opt_lamb_epsilon: {at_least: 0, severity: error}
    open_target: {below: 1}
    schedule: {every: floor(0.05 * (230.23 * global_batch_size + 3000000) / 25000) * 25000, from: 100000, tolerance: 'max(4
        * global_batch_size, 5000)', section: Quality measure}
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
  gpt3:
    title: Large language model pretraining
    runs: 3
    pace: {samples: 1 / 2048}
    target: {better: lower, at_most: 2.69, above: 2.6}
    convergence: {axis: epoch_num}
    values: {reference_batch: 1536}
    schedule: {every: 24576 * 2048, tolerance: global_batch_size * 2048, section: Quality measure}
    closed:
      dropout:
        count: any
        at_least: 0
        written: {equals: 0, section: Hyperparameters}
      global_batch_size: {above: 0}
      init_checkpoint_step:
        above: 0
        written: {formula: 4000 * values.reference_batch / global_batch_size, tolerance: 1, section: Hyperparameters}
      max_sequence_length: {equals: 2048}
      opt_name: {equals: adam}
      opt_adam_beta_1: {equals: 0.9}
      opt_adam_beta_2: {equals: 0.95}
      opt_adam_epsilon: {equals: 1.0e-08}
      opt_base_learning_rate:
        one_of: [2.0e-05, 3.0e-05]
        written: {satisfies: global_batch_size < 4096 if value < 2.5e-5 else global_batch_size > 3072, means: '2e-05
            up to a batch of 3072, and 3e-05 from 4096', section: GPT3 hyperparameter constraints}
      opt_end_learning_rate:
        at_least: 0
        written: {satisfies: value == 0.1 or abs(value / opt_base_learning_rate - 0.1) < 1e-6, means: a tenth of
            opt_base_learning_rate, section: Hyperparameters}
      opt_gradient_clip_norm: {equals: 1}
      opt_learning_rate_decay_schedule: {equals: cosine with linear warmup}
      opt_learning_rate_decay_steps:
        at_least: 0
        written: {formula: 108600 * values.reference_batch / global_batch_size, tolerance: 270 * values.reference_batch
            / global_batch_size, section: Hyperparameters}
      opt_learning_rate_warmup_steps:
        at_least: 0
        written: {formula: 265 * values.reference_batch / global_batch_size, tolerance: 2, section: Hyperparameters}
      opt_weight_decay:
        count: any
        at_least: 0
        written: {equals: 0.1, section: Hyperparameters}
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
      opt_base_learning_rate: {at_least: 0, satisfies: whole(value / 0.02) or (global_batch_size < 16 and whole(0.02
          / value)), means: 'a multiple of 0.02, or for a batch under 16 a whole fraction of it'}
      opt_learning_rate_decay_factor: {equals: 0.1}
      opt_learning_rate_decay_steps:
        length: 2
        each: {at_least: 0}
        written: {satisfies: '(value[0] * global_batch_size / 96000 + 0.02) % 1 < 0.04 and abs(value[1] - value[0]
            * 4 / 3) < 2', means: '60000 and 80000, times 16 / global_batch_size and a whole number of tenths',
          section: Hyperparameters}
      opt_learning_rate_warmup_factor: {above: 0}
      opt_learning_rate_warmup_steps: {at_least: 0}
    open_target:
      metrics:
        BBOX: {better: higher, below: 1}
        SEGM: {better: higher, below: 1}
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
        at_least: 0
      lars_opt_learning_rate_warmup_epochs:
        when: {opt_name: lars}
        at_least: 0
      lars_opt_momentum:
        when: {opt_name: lars}
        written: {satisfies: global_batch_size >= 32000 or abs(value - 0.9) < 1e-6, means: 0.9 below a batch of
            32k, section: Hyperparameters}
        at_least: 0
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
    open_target: {below: 1}
  rnnt:
    title: Speech recognition
    runs: 10
    pace: {samples: 278528, throughput: training}
    target: {better: lower, at_most: 0.058, above: 0}
    open_target: {below: 1}
    convergence: {axis: epoch_num}
    schedule: {every: 1, section: Quality measure}
    closed:
      eval_samples: {equals: 2703}
      global_batch_size: {above: 0}
      data_spec_augment_freq_max: {equals: 20}
      data_spec_augment_freq_min: {equals: 0}
      data_spec_augment_freq_n: {equals: 2}
      data_spec_augment_time_max: {equals: 0.03}
      data_spec_augment_time_min: {equals: 0}
      data_spec_augment_time_n: {equals: 10}
      data_speed_perturbaton_max: {equals: 1.15}
      data_speed_perturbaton_min: {equals: 0.85}
      data_train_max_duration: {at_least: 0}
      data_train_num_buckets: {type: integer, at_least: 0}
      eval_max_prediction_symbols: {equals: 300}
      model_eval_ema_factor: {at_least: 0}
      opt_name: {equals: lamb}
      opt_base_learning_rate: {at_least: 0}
      opt_gradient_clip_norm:
        one_of: [1, .inf]
      opt_lamb_beta_1: {at_least: 0}
      opt_lamb_beta_2: {at_least: 0}
      opt_lamb_epsilon: {equals: 1.0e-09}
      opt_lamb_learning_rate_decay_poly_power: {at_least: 0}
      opt_lamb_learning_rate_hold_epochs: {at_least: 0}
      opt_lamb_learning_rate_min: {equals: 1.0e-05}
      opt_learning_rate_alt_decay_func: {equals: true}
      opt_learning_rate_alt_warmup_func: {equals: true}
      opt_learning_rate_warmup_epochs: {at_least: 0}
      opt_weight_decay: {equals: 0.001}
  ssd:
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
  stable_diffusion:
    title: Text to image
    runs: 10
    pace: {samples: global_batch_size, throughput: training}
    target:
      metrics:
        FID: {better: lower, at_least: 0, at_most: 90}
        CLIP: {better: higher, at_least: 0.15, at_most: 1}
      named_by: metric
      evaluations: 2
      off_clock: true
    open_target:
      metrics:
        FID: {better: lower, at_least: 0}
        CLIP: {better: higher, at_most: 1}
    convergence: {axis: step_num}
    schedule: {multiple_of: 512000 / global_batch_size, tolerance: 1, section: Benchmark Specific Rules}
    closed:
      global_batch_size: {count: 1+, at_least: 0}
      opt_name: {equals: adamw}
      opt_adamw_beta_1: {equals: 0.9}
      opt_adamw_beta_2: {equals: 0.999}
      opt_adamw_epsilon: {equals: 1.0e-08}
      opt_adamw_weight_decay: {equals: 0.01}
      opt_base_learning_rate: {at_least: 0}
      opt_learning_rate_warmup_steps: {at_least: 0}
  unet3d:
    title: Medical image segmentation
    runs: 40
    drop: 4
    pace: {samples: 1, throughput: training and evaluation}
    target: {at_least: 0.908}
    open_target: {below: 1}
    convergence:
      axis: epoch_num
      fallback: {times: 168, below: 10001}
    values: {padded_epoch: ceil(168 / global_batch_size) * global_batch_size}
    schedule: {every: 20 * 168, tolerance: values.padded_epoch, section: Quality measure, first: 1000 * 168, from: 10001}
    closed:
      train_samples: {equals: 168}
      eval_samples: {equals: 42}
      seed: {hyperparameter: false}
      global_batch_size: {above: 0}
      opt_name: {}
      opt_base_learning_rate: {at_least: 0}
      opt_learning_rate_decay_boundary_epochs:
        each: {at_least: 0}
      opt_learning_rate_decay_factor: {at_least: 0}
      opt_learning_rate_warmup_epochs: {at_least: 0}
      opt_momentum: {at_least: 0}
      opt_weight_decay: {at_least: 0}
      oversampling:
        at_least: 0
        written: {equals: 0.4, section: Hyperparameters; the figure is the reference's}
      training_input_shape:
        each: {above: 0}
        written: {satisfies: 'value[0] == value[1] == value[2] == 128', means: 128 on each side, section: Hyperparameters;
            the figure is the reference's}
      validation_input_shape:
        each: {above: 0}
        written: {satisfies: 'value[0] == value[1] == value[2] == 128', means: 128 on each side, section: Hyperparameters;
            the figure is the reference's}
      validation_overlap:
        at_least: 0
        written: {equals: 0.5, section: Hyperparameters; the figure is the reference's}
