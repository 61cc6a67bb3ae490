infinity: refused
severities: {fast-stretch: note, pace-differs: note}
title: The mini suite 1.0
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
closed:
  opt_base_learning_rate: {type: number, above: 0}
  precision:
    one_of: [fp32, bf16]
benchmarks:
  image_classification:
    title: ResNet-8 on handwritten digits; top-1 accuracy
    runs: 5
    target: {better: higher, at_least: 0.97, at_most: 1}
    schedule: {every: eval_interval_samples, tolerance: global_batch_size}
    convergence: {slack: 1024}
    closed:
      model_width: {equals: 16}
      stochastic_depth: {equals: 0}
      opt_name: {equals: sgd}
      opt_learning_rate_warmup_samples: {equals: 2048}
      eval_interval_samples: {equals: 2048}
  object_detection:
    title: Boxes and masks of digits in generated scenes; COCO AP
    runs: 5
    target:
      metrics:
        BBOX: {better: higher, at_least: 0.5, at_most: 1}
        SEGM: {better: higher, at_least: 0.5, at_most: 1}
    schedule: {every: eval_interval_samples, tolerance: global_batch_size}
    convergence: {slack: 512}
    closed:
      model_width: {equals: 16}
      opt_name: {equals: adam}
      opt_learning_rate_warmup_samples: {equals: 2048}
      eval_interval_samples: {equals: 1024}
  question_answering:
    title: BiDAF on generated stories; F1 of the span
    runs: 5
    target: {better: higher, at_least: 0.95, at_most: 1}
    schedule: {every: eval_interval_samples, tolerance: global_batch_size}
    convergence: {slack: 256}
    closed:
      model_width: {equals: 32}
      opt_name: {equals: adam}
      opt_learning_rate_warmup_samples: {equals: 2048}
      eval_interval_samples: {equals: 512}
  recommendation:
    title: Neural collaborative filtering on MovieLens; HR@10
    runs: 5
    target: {better: higher, at_least: 0.67, at_most: 1}
    schedule: {every: eval_interval_samples, tolerance: global_batch_size}
    convergence: {slack: 65536}
    closed:
      model_width: {equals: 16}
      negatives_per_positive: {equals: 4}
      opt_name: {equals: adam}
      opt_learning_rate_warmup_samples: {equals: 262144}
      eval_interval_samples: {equals: 131072}
  reinforcement_learning:
    title: Go on 5 by 5 points by self-play; win rate against a two-ply searcher
    runs: 5
    target: {better: higher, at_least: 0.9, at_most: 1}
    schedule: {every: eval_interval_samples, tolerance: global_batch_size}
    convergence: {slack: 2048}
    closed:
      model_width: {equals: 24}
      search_simulations: {equals: 8}
      opt_name: {equals: adam}
      opt_learning_rate_warmup_samples: {equals: 4096}
      eval_interval_samples: {equals: 4096}
  sentiment_analysis:
    title: Text CNN on sentences from movie reviews; accuracy
    runs: 5
    target: {better: higher, at_least: 0.77, at_most: 1}
    schedule: {every: eval_interval_samples, tolerance: global_batch_size}
    convergence: {slack: 512}
    closed:
      model_width: {equals: 48}
      dropout: {equals: 0.5}
      opt_name: {equals: adam}
      opt_learning_rate_warmup_samples: {equals: 2048}
      eval_interval_samples: {equals: 1024}
  speech_recognition:
    title: Convolution, GRU and CTC on strings of spoken digits; word error rate
    runs: 5
    target: {better: lower, at_most: 0.05, at_least: 0}
    schedule: {every: eval_interval_samples, tolerance: global_batch_size}
    convergence: {slack: 256}
    closed:
      model_width: {equals: 48}
      opt_name: {equals: adam}
      opt_learning_rate_warmup_samples: {equals: 2048}
      eval_interval_samples: {equals: 512}
  translation:
    title: Transformer on generated English and German; BLEU
    runs: 5
    target: {better: higher, at_least: 98, at_most: 100.001}
    schedule: {every: eval_interval_samples, tolerance: global_batch_size}
    convergence: {slack: 256}
    closed:
      model_width: {equals: 48}
      dropout: {equals: 0}
      opt_name: {equals: adam}
      opt_learning_rate_warmup_samples: {equals: 2048}
      eval_interval_samples: {equals: 512}
