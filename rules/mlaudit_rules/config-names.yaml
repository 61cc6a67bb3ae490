# What Megatron, NeMo, torchtitan, DeepSpeed, the Hugging Face Trainer, PEFT and Hydra projects call the keys
# of a log, and what they mean by them, as their source has it.

# A name matches the end of an entry's dotted name. The surest comes first.
names:
  global_batch_size: [train_batch_size]
  gradient_accumulation_steps: [accumulate_grad_batches]
  seed: [training.seed, debug.seed, rng.seed]
  lora_rank: [r, lora_r, lora.rank, lora.dim, peft.dim, lora_tuning.adapter_dim]
  lora_alpha: [lora.alpha, peft.alpha, lora_tuning.alpha]
  lora_dropout: [lora.dropout, peft.dropout, lora_tuning.adapter_dropout]
  dropout: [hidden_dropout, attention_dropout]
  max_sequence_length: [seq_len, seq_length, max_seq_length, encoder_seq_length]
  max_steps: [train_iters, training.steps]
  opt_name: [optimizer.type, optimizer.name, optimizer._target_, optimizer_name, optim.name, optim, optimizer]
  opt_base_learning_rate:
    [warmup_max_lr, cycle_max_lr, optimizer.params.lr, optimizer.lr, optim.lr, learning_rate, lr]
  opt_end_learning_rate: [min_lr, min_lr_factor, min_lr_rate, cos_min_ratio]
  opt_gradient_clip_norm: [gradient_clipping, max_grad_norm, clip_grad, max_norm, gradient_clip_val]
  opt_learning_rate_warmup_steps:
    [warmup_num_steps, warmup_steps, lr_warmup_iters, lr_warmup_samples, lr_warmup_fraction, warmup_ratio]
  opt_learning_rate_training_steps:
    [total_num_steps, lr_scheduler.total_steps, sched.max_steps, lr_decay_iters, training.steps, max_steps, train_iters]
  opt_learning_rate_decay_steps:
    [total_num_steps, lr_scheduler.total_steps, sched.max_steps, lr_decay_iters, lr_decay_samples]
  opt_learning_rate_decay_schedule: [lr_decay_style, lr_scheduler_type, lr_scheduler.decay_type, sched.name]
  opt_weight_decay: &weight_decay [optimizer.params.weight_decay, optimizer.weight_decay, weight_decay]
  opt_adamw_weight_decay: *weight_decay
  opt_lamb_weight_decay_rate: *weight_decay
  opt_adam_beta_1: &beta_1 [betas.0, beta1, adam_beta1]
  opt_adamw_beta_1: *beta_1
  opt_lamb_beta_1: *beta_1
  opt_adam_beta_2: &beta_2 [betas.1, beta2, adam_beta2]
  opt_adamw_beta_2: *beta_2
  opt_lamb_beta_2: *beta_2
  opt_adam_epsilon: &epsilon
    [optimizer.params.eps, optimizer.eps, optimizer_kwargs.eps, optim.eps, adam_epsilon, adam_eps]
  opt_adamw_epsilon: *epsilon
  opt_lamb_epsilon: *epsilon

# Names whose `value` is not yet the key's.
formulas:
  opt_end_learning_rate:
    min_lr_factor: &share_of_the_peak value * opt_base_learning_rate
    min_lr_rate: *share_of_the_peak
    cos_min_ratio: *share_of_the_peak
  opt_learning_rate_warmup_steps:
    warmup_steps: ceil(value * opt_learning_rate_training_steps) if 0 < value < 1 else value
    lr_warmup_samples: ceil(value / global_batch_size)
    lr_warmup_fraction: ceil(value * opt_learning_rate_training_steps)
    warmup_ratio: ceil(value * opt_learning_rate_training_steps)
    sched.warmup_ratio: floor(value * opt_learning_rate_training_steps)
  opt_learning_rate_decay_steps:
    total_num_steps: &after_the_warm_up value - opt_learning_rate_warmup_steps
    lr_scheduler.total_steps: *after_the_warm_up
    sched.max_steps: *after_the_warm_up
    lr_decay_iters: *after_the_warm_up
    lr_decay_samples: ceil(value / global_batch_size) - opt_learning_rate_warmup_steps

# The framework uses these in place of any other entry for their key.
overriding: [warmup_max_lr, cycle_max_lr, total_num_steps, lr_scheduler.total_steps, sched.max_steps, lr_decay_iters]

# Keys with several ways to give them, of which the unused ones stay 0.
zero_if_unused: [opt_learning_rate_warmup_steps]

# Keys that many sections have a setting of the same name for, so that only the names above count.
only_by_name: [seed]

# Names that mean something else in other scripts, and sections or entries that show the right kind of configuration.
only_beside:
  train_batch_size: [zero_optimization, train_micro_batch_size_per_gpu, optimizer.params, gradient_clipping]
  optimizer: [adam_eps, clip_grad, lr_decay_style, lr_warmup_iters, train_iters, use_distributed_optimizer]

# Sections whose settings are not the training's.
other_sections:
  [eval, evaluation, validation, validation_ds, validator, test, test_ds, generation, profiler, profiling]

# Sections of an adapter, whose `dropout` is not the model's.
adapter_sections: [lora, peft]

# Values that stand for one which the framework works out later.
placeholders: [auto, "???", -1]

# Frameworks' words, in small letters and without underscores, and the log's.
words:
  opt_name:
    adamw: [adamwtorch, adamwtorchfused, adamwtorchxla, adamwtorchnpufused, adamwapexfused, adamwhf, fusedadamw,
            adamwanyprecision, adamwtorch8bit, adamwtorch4bit, adamwbnb8bit, adamw8bit, pagedadamw32bit,
            pagedadamw8bit]
    lamb: [fusedlamb]
  opt_learning_rate_decay_schedule:
    cosine with linear warmup: [cosine, cosinewithminlr, cosineannealing]
    constant: [constantwithwarmup]

# An Adam that decouples the weight decay, and so is AdamW, unless a switch is off. The rules call it by either name.
decoupling_adam:
  words: [fusedadam, distributedfusedadam, megatronfusedadam, mcoredistributedoptim, deepspeedcpuadam]
  plain_under: [optimizer.type, optimizer]  # DeepSpeed's and Megatron's `adam`
  switches: [adam_w_mode, adamw_mode, decoupled_weight_decay]
