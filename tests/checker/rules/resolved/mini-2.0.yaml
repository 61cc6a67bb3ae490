infinity: refused
severities: {fast-stretch: note, pace-differs: note}
title: The mini suite 2.0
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
      help: keep the data on a Linux disk, where it can be evicted from the page cache
  init_start:
    count: 1+
    before: [init_stop, run_start]
  init_stop:
    after: [init_start]
    within: {of: init_start, minutes: 5}
  run_start:
    after: [init_stop]
  run_stop:
    after: [run_start]
    metadata: [status]
  block_start:
    count: 1+
    or: epoch_start
    after: [run_start]
    metadata: [samples_count]
  block_stop:
    count: 1+
    or: epoch_stop
    metadata: [samples_count]
  eval_start:
    count: 1+
    metadata: [samples_count]
  eval_stop:
    count: 1+
    metadata: [samples_count]
  train_samples: {type: integer, above: 0}
  eval_samples: {type: integer, above: 0}
  global_batch_size: {type: integer, above: 0, hyperparameter: true}
  suite: {equals: mini-2.0, help: log it before run_start; a log without it is of mini-1.0}
closed:
  opt_base_learning_rate: {type: number, above: 0}
  precision:
    one_of: [fp32, bf16]
  gradient_accumulation_steps: {type: integer, above: 0}
benchmarks:
  image_classification:
    title: ResNet-8 on handwritten digits; top-1 accuracy
    runs: 5
    target: {better: higher, at_least: 0.98, at_most: 1}
    schedule: {every: eval_interval_samples, tolerance: global_batch_size, first: first_eval_samples}
    convergence: {slack: 2048}
    closed:
      model_width: {equals: 16}
      stochastic_depth: {equals: 0}
      opt_name: {equals: sgd}
      opt_learning_rate_warmup_samples: {equals: 2048}
      eval_interval_samples: {equals: 4096}
      opt_weight_decay: {equals: 0}
      opt_gradient_clip_norm: {equals: 0}
      opt_learning_rate_decay_schedule: {equals: inverse_sqrt}
      global_batch_size: {at_least: 64}
      first_eval_samples: {equals: 16384}
  llama_pretraining:
    title: A small Llama on State of the Union addresses; loss
    runs: 5
    target: {better: lower, at_most: 3.5, above: 0}
    schedule: {first: first_eval_samples, every: eval_interval_samples, tolerance: global_batch_size}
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
      opt_adamw_epsilon: {equals: 1.0e-05}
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
    schedule: {first: first_eval_samples, every: eval_interval_samples, tolerance: global_batch_size}
    convergence: {slack: 0}
    closed:
      global_batch_size: {at_least: 4}
      eval_samples: {equals: 24}
      max_sequence_length: {equals: 64}
      lora_rank: {equals: 16}
      lora_alpha: {equals: 32}
      lora_dropout: {equals: 0.1}
      opt_name: {equals: adamw}
      opt_adamw_weight_decay: {equals: 0.0001}
      opt_gradient_clip_norm: {equals: 0.3}
      opt_learning_rate_decay_schedule: {equals: cosine}
      opt_learning_rate_warmup_samples: {equals: 0}
      opt_learning_rate_decay_samples: {equals: 256}
      opt_learning_rate_training_steps: {formula: ceil(opt_learning_rate_decay_samples / global_batch_size)}
      eval_interval_samples: {equals: 32}
      first_eval_samples: {equals: 96}
  object_detection:
    title: Boxes and masks of digits in generated scenes; COCO AP
    runs: 5
    target:
      metrics:
        BBOX: {better: higher, at_least: 0.5, at_most: 1}
        SEGM: {better: higher, at_least: 0.5, at_most: 1}
    schedule: {every: eval_interval_samples, tolerance: global_batch_size, first: first_eval_samples}
    convergence: {slack: 512}
    closed:
      model_width: {equals: 16}
      opt_name: {equals: adam}
      opt_learning_rate_warmup_samples: {equals: 2048}
      eval_interval_samples: {equals: 1024}
      opt_weight_decay: {equals: 0}
      opt_gradient_clip_norm: {equals: 0}
      opt_learning_rate_decay_schedule: {equals: inverse_sqrt}
      global_batch_size: {at_least: 32}
      first_eval_samples: {equals: 5120}
  question_answering:
    title: BiDAF on generated stories; F1 of the span
    runs: 5
    target: {better: higher, at_least: 0.95, at_most: 1}
    schedule: {every: eval_interval_samples, tolerance: global_batch_size, first: first_eval_samples}
    convergence: {slack: 256}
    closed:
      model_width: {equals: 32}
      opt_name: {equals: adam}
      opt_learning_rate_warmup_samples: {equals: 2048}
      eval_interval_samples: {equals: 512}
      opt_weight_decay: {equals: 0}
      opt_gradient_clip_norm: {equals: 0}
      opt_learning_rate_decay_schedule: {equals: inverse_sqrt}
      global_batch_size: {at_least: 32}
      first_eval_samples: {equals: 2048}
  recommendation:
    title: Neural collaborative filtering on MovieLens; HR@10
    runs: 5
    target: {better: higher, at_least: 0.67, at_most: 1}
    schedule: {every: eval_interval_samples, tolerance: global_batch_size, first: first_eval_samples}
    convergence: {slack: 65536}
    closed:
      model_width: {equals: 16}
      negatives_per_positive: {equals: 4}
      opt_name: {equals: adam}
      opt_learning_rate_warmup_samples: {equals: 262144}
      eval_interval_samples: {equals: 131072}
      opt_weight_decay: {equals: 0}
      opt_gradient_clip_norm: {equals: 0}
      opt_learning_rate_decay_schedule: {equals: inverse_sqrt}
      global_batch_size: {at_least: 2048}
      first_eval_samples: {equals: 655360}
  reinforcement_learning:
    title: Go on 5 by 5 points by self-play; win rate against a two-ply searcher
    runs: 5
    target: {better: higher, at_least: 0.9, at_most: 1}
    schedule: {every: eval_interval_samples, tolerance: global_batch_size, first: first_eval_samples}
    convergence: {slack: 0}
    closed:
      model_width: {equals: 24}
      search_simulations: {equals: 8}
      opt_name: {equals: adam}
      opt_learning_rate_warmup_samples: {equals: 4096}
      eval_interval_samples: {equals: 4096}
      opt_weight_decay: {equals: 0}
      opt_gradient_clip_norm: {equals: 0}
      opt_learning_rate_decay_schedule: {equals: inverse_sqrt}
      global_batch_size: {at_least: 64}
      first_eval_samples: {equals: 4096}
  sentiment_analysis:
    title: Text CNN on sentences from movie reviews; accuracy
    runs: 5
    target: {better: higher, at_least: 0.77, at_most: 1}
    schedule: {every: eval_interval_samples, tolerance: global_batch_size, first: first_eval_samples}
    convergence: {slack: 512}
    closed:
      model_width: {equals: 48}
      dropout: {equals: 0.5}
      opt_name: {equals: adam}
      opt_learning_rate_warmup_samples: {equals: 2048}
      eval_interval_samples: {equals: 1024}
      opt_weight_decay: {equals: 0}
      opt_gradient_clip_norm: {equals: 0}
      opt_learning_rate_decay_schedule: {equals: inverse_sqrt}
      global_batch_size: {at_least: 64}
      first_eval_samples: {equals: 5120}
  speech_recognition:
    title: Convolution, GRU and CTC on strings of spoken digits; word error rate
    runs: 5
    target: {better: lower, at_most: 0.02, at_least: 0}
    schedule: {every: eval_interval_samples, tolerance: global_batch_size, first: first_eval_samples}
    convergence: {slack: 256}
    closed:
      model_width: {equals: 48}
      opt_name: {equals: adam}
      opt_learning_rate_warmup_samples: {equals: 2048}
      eval_interval_samples: {equals: 512}
      opt_weight_decay: {equals: 0}
      opt_gradient_clip_norm: {equals: 0}
      opt_learning_rate_decay_schedule: {equals: inverse_sqrt}
      global_batch_size: {at_least: 32}
      first_eval_samples: {equals: 4096}
  translation:
    title: Transformer on generated English and German; BLEU
    runs: 5
    target: {better: higher, at_least: 98, at_most: 100.001}
    schedule: {every: eval_interval_samples, tolerance: global_batch_size, first: first_eval_samples}
    convergence: {slack: 256}
    closed:
      model_width: {equals: 48}
      dropout: {equals: 0}
      opt_name: {equals: adam}
      opt_learning_rate_warmup_samples: {equals: 2048}
      eval_interval_samples: {equals: 512}
      opt_weight_decay: {equals: 0}
      opt_gradient_clip_norm: {equals: 0}
      opt_learning_rate_decay_schedule: {equals: inverse_sqrt}
      global_batch_size: {at_least: 32}
      first_eval_samples: {equals: 4096}
