extends: training-6.0
title: MLPerf Training 6.1
runs_until: 2026-11
reference: ../reference/training-6.1.json
framework_output: wanted  # section: Result files

common:
  lowest_numerical_precision_in_attn: &precision
    count: 1
    one_of:
      [fp64, fp32, tf32, fp16, bfloat16, Graphcore FLOAT 16.16, fp8, mxfp6, nvfp4, mxfp4, int8, uint8, int4, uint4]
  lowest_numerical_precision_in_comm: *precision
  lowest_numerical_precision_in_linear: *precision
  context_parallelism: &degree {count: 1, at_least: 1}
  expert_parallelism: *degree
  pipeline_parallelism: *degree
  tensor_parallelism: *degree
  micro_batch_size: *degree
  config_filename: {none_of: [""]}

benchmarks:
  dlrm_dcnv2: null
  llama31_405b: null
  deepseekv3_671b:
    schedule:
      first: global_batch_size * floor(42 + 24576 / global_batch_size)
      binding: [first]
      section: Quality measure; the first point is the official checker's
  gpt_oss_20b:
    closed:
      opt_end_learning_rate:
        written:
          satisfies: null
          means: null
          formula: 0.1 * opt_base_learning_rate
          section: Hyperparameters
  flux1:
    closed:
      global_batch_size: {count: 1}
      evaluation_frequency:
        equals: null
        formula: ceil(values.eval_interval / global_batch_size) * global_batch_size
  dlrmv4:
    title: Recommendation
    runs: 10
    target: {at_least: 0.75, range: [0, 1]}
    values:
      eval_steps: ceil(2290835.423 / global_batch_size)  # 0.1% of the data
      eval_interval: values.eval_steps * global_batch_size
      unevaluated: floor((4480 * global_batch_size + 135331840) / 3)
      lowest_rate: 0.5e-6 * global_batch_size / 8192
      highest_rate: 1.5e-6 * global_batch_size / 8192
    schedule:
      multiple_of: values.eval_interval
      every: values.eval_interval
      first: ceil(values.unevaluated / values.eval_interval) * values.eval_steps * global_batch_size
      binding: [first, multiple_of]
      section: Quality measure; the figures are the official checker's
    common:
      train_samples: {equals: 2290835423}
      eval_samples: {equals: 2058204}
      eval_every_data_pct: {at_least: 0}
      global_batch_size: {type: integer, above: 0}
      max_sequence_length: {type: integer, above: 0}
      opt_name: {}
      opt_adam_beta_1: {at_least: 0}
      opt_adam_beta_2: {at_least: 0}
      opt_adam_epsilon: {at_least: 0}
      opt_base_learning_rate: {between: [values.lowest_rate, values.highest_rate]}
      opt_gradient_clip_norm: {at_least: 0}
      opt_learning_rate_warmup_start_lr: {at_least: 0}
      opt_learning_rate_warmup_steps: {at_least: 0}
      opt_sparse_name: {}
      opt_weight_decay: {at_least: 0}
    open:
      gradient_accumulation_steps: {type: integer, above: 0}
      opt_sparse_base_learning_rate: {between: [values.lowest_rate, values.highest_rate]}
    closed:
      eval_every_data_pct: {equals: 0.001}
      max_sequence_length: {equals: 4096}
      opt_name: {equals: Adam}
      opt_adam_beta_1: {equals: 0.95}
      opt_adam_beta_2: {equals: 0.999}
      opt_adam_epsilon: {equals: 1e-8}
      opt_gradient_clip_norm: {equals: 1}
      opt_learning_rate_warmup_start_lr: {equals: 0}
      opt_learning_rate_warmup_steps: {equals: 24000}
      opt_sparse_name: {equals: RowWiseAdagrad}
      opt_sparse_base_learning_rate: {formula: opt_base_learning_rate}
      opt_weight_decay: {equals: 0}
  qwen35_397b_grpo:
    title: Language model post-training by reinforcement
    runs: 3
    target: {above: 0.69, range: [0, 1], off_clock: true}
    schedule:
      first: global_batch_size * ceil(2.5 + 3840 / global_batch_size)
      every: global_batch_size
      binding: [first, every]
      any_order: true  # checkpoints are evaluated after training, until one passes
      section: Benchmark Specific Rules
    common:
      eval_samples: {equals: 251}
      generation_training_rollout_temperature: {at_least: 0}
      generation_training_rollout_top_p: {at_least: 0}
      generation_validation_rollout_temperature: {at_least: 0}
      generation_validation_rollout_top_p: {at_least: 0}
      global_batch_size: {type: integer, above: 0}
      init_checkpoint_step: {equals: 0}
      max_sequence_length: {equals: 65536}
      max_steps: {at_least: 0}
      num_generations_per_prompt: {type: integer, above: 0}
      num_prompts_per_step: {type: integer, above: 0}
      opt_name: {equals: adamw}
      opt_adamw_beta_1: {at_least: 0}
      opt_adamw_beta_2: {at_least: 0}
      opt_adamw_epsilon: {at_least: 0}
      opt_adamw_weight_decay: {at_least: 0}
      opt_base_learning_rate: {at_least: 0}
      opt_gradient_clip_norm: {at_least: 0}
      opt_learning_rate_decay_schedule: {}
      opt_learning_rate_warmup_steps: {at_least: 0}
    closed:
      generation_training_rollout_temperature: {equals: 1}
      generation_training_rollout_top_p: {equals: 1}
      generation_validation_rollout_temperature: {equals: 0.1}
      generation_validation_rollout_top_p: {equals: 0.95}
      num_generations_per_prompt: {equals: 16}
      num_prompts_per_step: {formula: global_batch_size / num_generations_per_prompt}
      opt_adamw_beta_1: {equals: 0.9}
      opt_adamw_beta_2: {equals: 0.999}
      opt_adamw_epsilon: {equals: 1e-8}
      opt_adamw_weight_decay: {equals: 0}
      opt_base_learning_rate: {formula: 1e-6 * sqrt(global_batch_size / 256), tolerance: 1e-9}
      opt_gradient_clip_norm: {formula: 0.125 * sqrt(256 / global_batch_size), tolerance: 1e-9}
      opt_learning_rate_decay_schedule: {equals: constant}
      opt_learning_rate_warmup_steps: {equals: 0}
