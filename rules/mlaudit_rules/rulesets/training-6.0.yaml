extends: training-5.1
title: MLPerf Training 6.0
runs_until: 2026-06
reference: ../reference/training-6.0.json

common:
  lowest_numerical_precision_in_attn: &precision
    count: any
    one_of: [fp64, fp32, tf32, fp16, bfloat16, Graphcore FLOAT 16.16, fp8, nvfp4, mxfp4, int8, uint8, int4, uint4]
  lowest_numerical_precision_in_comm: *precision
  lowest_numerical_precision_in_linear: *precision
  context_parallelism: &degree {count: any, type: integer}
  expert_parallelism: *degree
  pipeline_parallelism: *degree
  tensor_parallelism: *degree
  micro_batch_size: *degree

benchmarks:
  retinanet: null
  rgat: null
  llama2_70b_lora: {open_target: {axes: null}}
  llama31_405b: {open_target: null}
  llama31_8b: {open_target: {axes: null}}
  gpt_oss_20b:
    like: llama31_8b
    title: Small mixture-of-experts pretraining
    target: {at_most: 3.34}
    open_target: null
    open:
      gradient_accumulation_steps: {}
      max_sequence_length: {equals: 8192}
      max_steps: {}
      opt_name: {equals: adamw}
      opt_adamw_beta_1: {}
      opt_adamw_beta_2: {}
      opt_adamw_epsilon: {}
      opt_adamw_weight_decay: {}
      opt_base_learning_rate: {}
      opt_end_learning_rate: {}
      opt_gradient_clip_norm: {}
      opt_learning_rate_decay_schedule: {}
      opt_learning_rate_decay_steps: {}
      opt_learning_rate_warmup_steps: {}
  deepseekv3_671b:
    like: llama31_405b
    title: Large mixture-of-experts pretraining
    target: {at_most: 3.6}
    convergence: {slack: 0}
    values: null
    schedule: {every: global_batch_size, first: null, tolerance: null}
    common:
      init_checkpoint_step: null
      opt_end_learning_rate: null
      eval_samples: {equals: 1024}
      global_batch_size: {at_least: 15360}
      max_sequence_length: {equals: 4096}
      max_steps: {}
      moe_aux_loss_coeff: {}
    closed:
      opt_end_learning_rate: null
      max_steps: {written: {equals: 12000}}
      moe_aux_loss_coeff: {equals: 0.01}
      opt_adamw_epsilon: {equals: 1e-8}
      opt_base_learning_rate: {formula: 2.4e-5 * sqrt(global_batch_size / 16384), tolerance: 1e-9}  # 9 decimals
      opt_learning_rate_decay_steps: {formula: 12000 - opt_learning_rate_warmup_steps}
      opt_learning_rate_warmup_steps: {equals: 4, written: null}
