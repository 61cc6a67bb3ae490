# The eight tasks of mini-1.0 and two language models. `mlaudit run` reads its targets, its numbers of runs and
# every value that is fixed with `equals` from here.
extends: mini-1.0
title: The mini suite 2.0
reference: ../reference/mini-2.0.json

common:
  suite: {equals: mini-2.0, help: "log it before run_start; a log without it is of mini-1.0"}

closed:
  gradient_accumulation_steps: {type: integer, above: 0}

# Evaluation starts late, to keep it a small share of the clock, but early enough for a result to be too fast.
benchmarks:
  image_classification:
    target: {at_least: 0.98}
    schedule: &late {first: first_eval_samples, every: eval_interval_samples, tolerance: global_batch_size}
    convergence: {slack: 2048}
    closed:
      <<: &plain
        opt_weight_decay: {equals: 0}
        opt_gradient_clip_norm: {equals: 0}
        opt_learning_rate_decay_schedule: {equals: inverse_sqrt}
      global_batch_size: {at_least: 64}
      eval_interval_samples: {equals: 4096}
      first_eval_samples: {equals: 16384}
  object_detection:
    schedule: *late
    closed: {<<: *plain, global_batch_size: {at_least: 32}, first_eval_samples: {equals: 5120}}
  question_answering:
    schedule: *late
    closed: {<<: *plain, global_batch_size: {at_least: 32}, first_eval_samples: {equals: 2048}}
  recommendation:
    schedule: *late
    closed: {<<: *plain, global_batch_size: {at_least: 2048}, first_eval_samples: {equals: 655360}}
  reinforcement_learning:
    convergence: {slack: 0}  # with more, even the first evaluation would be late enough
    schedule: *late
    closed: {<<: *plain, global_batch_size: {at_least: 64}, first_eval_samples: {equals: 4096}}
  sentiment_analysis:
    schedule: *late
    closed: {<<: *plain, global_batch_size: {at_least: 64}, first_eval_samples: {equals: 5120}}
  speech_recognition:
    target: {at_most: 0.02}
    schedule: *late
    closed: {<<: *plain, global_batch_size: {at_least: 32}, first_eval_samples: {equals: 4096}}
  translation:
    schedule: *late
    closed: {<<: *plain, global_batch_size: {at_least: 32}, first_eval_samples: {equals: 4096}}

  # The keys of these two are those of MLPerf's llama31_8b and llama2_70b_lora.
  llama_pretraining:
    title: A small Llama on State of the Union addresses; loss
    runs: 5
    target: {better: lower, at_most: 3.5, above: 0}
    schedule: *late
    convergence: {slack: 512}
    closed:
      global_batch_size: {at_least: 16}
      eval_samples: {equals: 512}
      model_width: {equals: 96}
      model_layers: {equals: 2}
      max_sequence_length: {equals: 64}
      max_steps: {type: integer, above: 0}
      opt_name: {equals: adamw}
      opt_adamw_beta_1: {equals: 0.9}
      opt_adamw_beta_2: {equals: 0.95}
      opt_adamw_epsilon: {equals: 1e-5}
      opt_adamw_weight_decay: {equals: 0.1}
      opt_gradient_clip_norm: {equals: 1}
      opt_end_learning_rate: {formula: opt_base_learning_rate / 10}
      opt_learning_rate_decay_schedule: {equals: cosine}
      opt_learning_rate_warmup_samples: {equals: 1024}
      opt_learning_rate_warmup_steps: {formula: ceil(opt_learning_rate_warmup_samples / global_batch_size)}
      opt_learning_rate_decay_samples: {equals: 16384}
      opt_learning_rate_decay_steps: {formula: ceil(opt_learning_rate_decay_samples / global_batch_size)}
      eval_interval_samples: {equals: 1024}
      first_eval_samples: {equals: 10240}
  lora_finetuning:
    title: DistilGPT2 with LoRA on addresses before 1850; loss
    runs: 5
    target: {better: lower, at_most: 3.925, above: 0}
    schedule: *late
    convergence: {slack: 0}  # with more, even the first evaluation would be late enough
    closed:
      global_batch_size: {at_least: 4}
      eval_samples: {equals: 24}
      max_sequence_length: {equals: 64}
      lora_rank: {equals: 16}
      lora_alpha: {equals: 32}
      lora_dropout: {equals: 0.1}
      opt_name: {equals: adamw}
      opt_adamw_weight_decay: {equals: 1e-4}
      opt_gradient_clip_norm: {equals: 0.3}
      opt_learning_rate_decay_schedule: {equals: cosine}
      opt_learning_rate_warmup_samples: {equals: 0}
      opt_learning_rate_decay_samples: {equals: 256}
      opt_learning_rate_training_steps: {formula: ceil(opt_learning_rate_decay_samples / global_batch_size)}
      eval_interval_samples: {equals: 32}
      first_eval_samples: {equals: 96}
