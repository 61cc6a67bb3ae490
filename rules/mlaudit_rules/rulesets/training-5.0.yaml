extends: training-4.1
title: MLPerf Training 5.0
runs_until: 2025-06
reference: ../reference/training-5.0.json
scaling: computed
severities:
  clock-unit: error
  duplicate-run: error
  resumed-run: error
  target-off-clock: error
  time-backwards: error
  training-before-clock: error
  work-after-clock: error

common:
  submission_org: null
  submission_platform: null
  epoch_start: {metadata: [epoch_num or samples_count]}
  epoch_stop: {metadata: [epoch_num or samples_count]}

benchmarks:
  gnn: null
  gpt3: null
  ssd: null
  retinanet: {like: ssd, formerly: [ssd]}
  rgat: {like: gnn, formerly: [gnn]}
  llama31_405b:
    title: Large language model pretraining
    runs: 3
    pace: {throughput: training}
    target: {better: lower, at_most: 5.6, above: 0}
    open_target: {axes: [epoch_num]}
    convergence: {slack: 46080}
    values:
      eval_interval: 46080
      warmup_steps: ceil(8000 * 1152 / global_batch_size)
      decay_steps: ceil(1200000 * 1152 / global_batch_size) - values.warmup_steps
    schedule: {every: values.eval_interval, tolerance: global_batch_size, section: Quality measure}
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
      dropout: {count: any, at_least: 0, written: {equals: 0, section: Hyperparameters}}
      global_batch_size: {written: {at_most: 9216, section: v5.0 Specific Rules}}
      opt_adamw_beta_1: {equals: 0.9}
      opt_adamw_beta_2: {equals: 0.95}
      opt_adamw_epsilon: {equals: 1e-5}
      opt_adamw_weight_decay: {equals: 0.1}
      opt_base_learning_rate: {formula: 8e-5 * global_batch_size / 1152, tolerance: 5.001e-9}  # 8 decimals
      opt_end_learning_rate: {written: {equals: 8e-7, section: Hyperparameters}}
      opt_gradient_clip_norm: {equals: 1}
      opt_learning_rate_decay_schedule: {equals: cosine with linear warmup}
      # Every published log has the figure for a batch of 1152, whatever its own batch.
      opt_learning_rate_decay_steps:
        written:
          satisfies: value == 1192000 or abs(value - values.decay_steps) < 2
          means: 1192000, or that times 1152 / global_batch_size
          section: Hyperparameters
      opt_learning_rate_warmup_steps:
        written: {formula: values.warmup_steps, tolerance: 0.999, section: Hyperparameters}
