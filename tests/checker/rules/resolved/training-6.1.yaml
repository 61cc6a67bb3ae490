deviation: all
framework_output: wanted
infinity: refused
runs_until: 2026-11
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
title: MLPerf Training 6.1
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
  lowest_numerical_precision_in_attn:
    count: 1
    one_of: [fp64, fp32, tf32, fp16, bfloat16, Graphcore FLOAT 16.16, fp8, mxfp6, nvfp4, mxfp4, int8, uint8, int4,
      uint4]
  lowest_numerical_precision_in_comm:
    count: 1
    one_of: [fp64, fp32, tf32, fp16, bfloat16, Graphcore FLOAT 16.16, fp8, mxfp6, nvfp4, mxfp4, int8, uint8, int4,
      uint4]
  lowest_numerical_precision_in_linear:
    count: 1
    one_of: [fp64, fp32, tf32, fp16, bfloat16, Graphcore FLOAT 16.16, fp8, mxfp6, nvfp4, mxfp4, int8, uint8, int4,
      uint4]
  context_parallelism: {count: 1, type: integer, at_least: 1}
  expert_parallelism: {count: 1, type: integer, at_least: 1}
  pipeline_parallelism: {count: 1, type: integer, at_least: 1}
  tensor_parallelism: {count: 1, type: integer, at_least: 1}
  micro_batch_size: {count: 1, type: integer, at_least: 1}
  config_filename:
    none_of: ['']
closed:
  gradient_accumulation_steps: {above: 0}
open:
  init_stop:
    within: {of: init_start, minutes: 240}
benchmarks:
  deepseekv3_671b:
    title: Large mixture-of-experts pretraining
    runs: 3
    pace: {throughput: training}
    target: {better: lower, at_most: 3.6, above: 0}
    convergence: {slack: 0}
    schedule:
      every: global_batch_size
      section: Quality measure; the first point is the official checker's
      first: global_batch_size * floor(42 + 24576 / global_batch_size)
      binding: [first]
    common:
      eval_samples: {equals: 1024}
      global_batch_size: {above: 0, at_least: 15360}
      gradient_accumulation_steps: {above: 0}
      max_sequence_length: {equals: 4096}
      opt_name: {equals: adamw}
      opt_adamw_beta_1: {at_least: 0}
      opt_adamw_beta_2: {at_least: 0}
      opt_adamw_epsilon: {at_least: 0}
      opt_adamw_weight_decay: {at_least: 0}
      opt_base_learning_rate: {at_least: 0}
      opt_gradient_clip_norm: {at_least: 0}
      opt_learning_rate_decay_schedule: {}
      opt_learning_rate_decay_steps: {at_least: 0}
      opt_learning_rate_warmup_steps: {at_least: 0}
      max_steps: {at_least: 0}
      moe_aux_loss_coeff: {at_least: 0}
    closed:
      opt_adamw_beta_1: {equals: 0.9}
      opt_adamw_beta_2: {equals: 0.95}
      opt_adamw_epsilon: {equals: 1.0e-08}
      opt_adamw_weight_decay: {equals: 0.1}
      opt_base_learning_rate: {formula: 2.4e-5 * sqrt(global_batch_size / 16384), tolerance: 1.0e-09}
      opt_gradient_clip_norm: {equals: 1}
      opt_learning_rate_decay_schedule: {equals: cosine with linear warmup}
      opt_learning_rate_decay_steps: {formula: 12000 - opt_learning_rate_warmup_steps}
      opt_learning_rate_warmup_steps: {equals: 4}
      moe_aux_loss_coeff: {equals: 0.01}
    aliases: []
  dlrmv4:
    title: Recommendation
    runs: 10
    target:
      at_least: 0.75
      range: [0, 1]
    values: {eval_steps: ceil(2290835.423 / global_batch_size), eval_interval: values.eval_steps * global_batch_size,
      unevaluated: floor((4480 * global_batch_size + 135331840) / 3), lowest_rate: 0.5e-6 * global_batch_size /
        8192, highest_rate: 1.5e-6 * global_batch_size / 8192}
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
      opt_base_learning_rate:
        between: [values.lowest_rate, values.highest_rate]
      opt_gradient_clip_norm: {at_least: 0}
      opt_learning_rate_warmup_start_lr: {at_least: 0}
      opt_learning_rate_warmup_steps: {at_least: 0}
      opt_sparse_name: {}
      opt_weight_decay: {at_least: 0}
    open:
      gradient_accumulation_steps: {type: integer, above: 0}
      opt_sparse_base_learning_rate:
        between: [values.lowest_rate, values.highest_rate]
    closed:
      eval_every_data_pct: {equals: 0.001}
      max_sequence_length: {equals: 4096}
      opt_name: {equals: Adam}
      opt_adam_beta_1: {equals: 0.95}
      opt_adam_beta_2: {equals: 0.999}
      opt_adam_epsilon: {equals: 1.0e-08}
      opt_gradient_clip_norm: {equals: 1}
      opt_learning_rate_warmup_start_lr: {equals: 0}
      opt_learning_rate_warmup_steps: {equals: 24000}
      opt_sparse_name: {equals: RowWiseAdagrad}
      opt_sparse_base_learning_rate: {formula: opt_base_learning_rate}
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
      evaluation_frequency: {formula: ceil(values.eval_interval / global_batch_size) * global_batch_size}
      global_batch_size: {count: 1, at_least: 0}
      opt_name: {equals: adamw}
      opt_adamw_beta_1: {equals: 0.9}
      opt_adamw_beta_2: {equals: 0.95}
      opt_adamw_epsilon: {equals: 1.0e-08}
      opt_adamw_weight_decay: {equals: 0.1}
      opt_base_learning_rate: {at_least: 0}
      opt_gradient_clip_norm: {equals: 1}
      opt_learning_rate_warmup_steps: {at_least: 0}
  gpt_oss_20b:
    title: Small mixture-of-experts pretraining
    runs: 10
    pace: {throughput: training}
    target: {better: lower, at_most: 3.34, above: 0}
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
        written: {section: Hyperparameters, formula: 0.1 * opt_base_learning_rate}
      opt_gradient_clip_norm: {equals: 1}
      opt_learning_rate_decay_schedule: {equals: cosine with linear warmup}
      opt_learning_rate_decay_steps: {formula: 1200000 - opt_learning_rate_warmup_steps}
      opt_learning_rate_warmup_steps: {at_least: 0}
    aliases: []
    open:
      gradient_accumulation_steps: {above: 0}
      max_sequence_length: {equals: 8192}
      max_steps: {at_least: 0}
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
  llama2_70b_lora:
    title: Large language model fine-tuning
    runs: 10
    pace: {throughput: training}
    target: {better: lower, at_most: 0.925, above: 0}
    open_target: {below: 1}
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
  llama31_8b:
    title: Small language model pretraining
    runs: 10
    pace: {throughput: training}
    target: {better: lower, at_most: 3.3, above: 0}
    open_target: {at_most: 3.3}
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
  qwen35_397b_grpo:
    title: Language model post-training by reinforcement
    runs: 3
    target:
      above: 0.69
      range: [0, 1]
      off_clock: true
    schedule:
      first: global_batch_size * ceil(2.5 + 3840 / global_batch_size)
      every: global_batch_size
      binding: [first, every]
      any_order: true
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
      opt_adamw_epsilon: {equals: 1.0e-08}
      opt_adamw_weight_decay: {equals: 0}
      opt_base_learning_rate: {formula: 1e-6 * sqrt(global_batch_size / 256), tolerance: 1.0e-09}
      opt_gradient_clip_norm: {formula: 0.125 * sqrt(256 / global_batch_size), tolerance: 1.0e-09}
      opt_learning_rate_decay_schedule: {equals: constant}
      opt_learning_rate_warmup_steps: {equals: 0}
