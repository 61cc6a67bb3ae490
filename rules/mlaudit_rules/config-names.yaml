# What DeepSpeed, torchtitan, Hydra projects, the Hugging Face Trainer and PEFT call the keys of a log.
# A name matches the end of an entry's dotted name. The first that matches is taken.
names:
  global_batch_size: [train_batch_size]
  gradient_accumulation_steps: [accumulate_grad_batches]
  seed: [training.seed, debug.seed]
  lora_rank: [r, lora_r]
  lora_alpha: [lora.alpha]
  lora_dropout: [lora.dropout]
  max_sequence_length: [seq_len, seq_length, max_seq_length]
  opt_name: [optimizer.type, optimizer.name, optimizer._target_, optim.name, optim]
  opt_base_learning_rate: [optimizer.params.lr, optimizer.lr, optim.lr, learning_rate, lr]
  opt_gradient_clip_norm: [gradient_clipping, max_grad_norm, max_norm, gradient_clip_val]
  opt_learning_rate_warmup_steps: [warmup_num_steps, warmup_steps]
  opt_learning_rate_training_steps: [total_num_steps, training.steps, max_steps]
  opt_weight_decay: &weight_decay [optimizer.params.weight_decay, optimizer.weight_decay, weight_decay]
  opt_adamw_weight_decay: *weight_decay
  opt_adam_beta_1: &beta_1 [betas.0, beta1, adam_beta1]
  opt_adamw_beta_1: *beta_1
  opt_lamb_beta_1: *beta_1
  opt_adam_beta_2: &beta_2 [betas.1, beta2, adam_beta2]
  opt_adamw_beta_2: *beta_2
  opt_lamb_beta_2: *beta_2
  opt_adam_epsilon: &epsilon [optimizer.params.eps, optimizer.eps, optim.eps, adam_epsilon]
  opt_adamw_epsilon: *epsilon
  opt_lamb_epsilon: *epsilon

# Keys that many sections have a setting of the same name for, so that only the names above count.
only_by_name: [seed]

# Names that mean something else in other scripts, and sections or entries that show the right kind of configuration.
only_beside:
  train_batch_size: [zero_optimization, train_micro_batch_size_per_gpu, optimizer.params, gradient_clipping]

# Values that stand for one which the framework works out later.
placeholders: [auto, "???", -1]

# Implementations of an optimiser, in small letters, and its name in a log.
optimisers:
  adamw_torch: adamw
  adamw_torch_fused: adamw
  adamw_apex_fused: adamw
  fused_adam: adam
  fusedlamb: lamb
