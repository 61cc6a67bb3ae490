# Every field of the released rule language, besides those of inheritance, which derived.yaml has.
format: 1
title: Every field
runs_until: 2026-01
log_format: mllog
reference: ../reference.json
seeds: distinct
scaling: stored
deviation: trimmed
modes: {solo: time, fleet: throughput}
system: {file: "machines/{system}.json", schema: system-entry, statuses: [Ours], organisation: submission.json}
severities: {repeated-event: error, duplicate-run: warning}

common:
  submission_benchmark: {}
  submission_division: {one_of: [closed, open]}
  cache_clear: {count: any, written: {none_of: [false], help: drop the caches}}
  init_start: {count: 1+, before: [run_start]}
  init_stop: {within: {of: init_start, minutes: 5}}
  run_start: {}
  run_stop: {after: [run_start], metadata: [status]}
  block_start:
    count: 1+
    or: epoch_start
    after: [run_start]
    metadata: [epoch_num or samples_count]
    fields: {epoch_count: {above: 0, needs: first_epoch_num}}
  global_batch_size: {type: integer, above: 0, hyperparameter: true}
closed:
  precision: {one_of: [fp32, bf16]}
  dropout: {equals: 0.5}
open:
  method: {type: text, none_of: [""]}

benchmarks:
  digits:
    title: Handwritten digits
    aliases: [mnist]
    runs: 5
    other_run_counts: [7]
    drop: 1
    target: {at_least: 0.96, at_most: 1, range: [0, 1], evaluations: 2}
    open_target: {above: 0.9, axes: [epoch_num]}
    convergence: {axis: samples_count, slack: 100, fallback: {key: trained, below: 10}}
    schedule: {first: 32 * global_batch_size, every: 1024, tolerance: global_batch_size, binding: [first]}
    common:
      weights: {each_once: {tensor: ["layer{1..2}.{weight,bias}"]}}
    closed:
      global_batch_size: {between: [32, 512], multiple_of: 8}
      dropout: {replace: true, at_least: 0, below: 1}
      opt_name: {one_of: [adam, sgd]}
      opt_betas: {when: {opt_name: adam}, type: [list, text], length: 2}
      opt_momentum: {when: {opt_name: sgd}, equals: 0.9}
      opt_epsilon: {equals: 1e-8, tolerance: 1e-10}
      opt_base_learning_rate: {formula: 1e-3 * global_batch_size / 64, help: scale it with the batch size}
      opt_weight_decay: {satisfies: whole(log2(value / 1e-4)), means: 0.0001 times a power of 2}
      opt_warmup_steps: &few_steps {at_most: 6400 / global_batch_size, severity: warning}
      opt_decay_steps: {<<: *few_steps, severity: note}
      model_width: {equals: 16}
      train_samples: {written: {equals: 60000, tolerance: global_batch_size}, hyperparameter: false}
    open:
      model_width: {equals: 64}
  pictures:
    runs: 3
    drop: 0
    first_converged: 2
    target:
      key: eval_score
      other_keys: [late_score]
      metrics: {FID: {at_least: 0, at_most: 90, better: lower}, CLIP: {at_least: 0.15, at_most: 1}}
      named_by: metric
      off_clock: true
    convergence: {axis: step_num}
    schedule: {multiple_of: 500, from: 100}
    elapsed: {key: summary, field: seconds}

  # Without `better`, the limit that is written first is the goal, and `between` counts as written last.
  lower_limit_first: {runs: 1, target: {at_least: 0.2, at_most: 0.8}}
  upper_limit_first: {runs: 1, target: {at_most: 0.8, at_least: 0.2}}
  strict_upper_limit_first: {runs: 1, target: {below: 0.8, above: 0.2}}
  between: {runs: 1, target: {between: [0.2, 0.8]}}
  between_and_a_limit: {runs: 1, target: {between: [0.2, 0.8], below: 0.7}}
  stated: {runs: 1, target: {between: [0.2, 0.8], better: lower}}
  two_metrics: {runs: 1, target: {metrics: {loss: {at_most: 2, above: 0}, hits: {above: 0.5, at_most: 1}}}}
  open_limits_reversed: {runs: 1, target: {at_most: 0.5}, open_target: {at_least: 0.1, at_most: 0.6}}
  by_batch_size:
    runs: 1
    target: {at_least: 0.7 if global_batch_size >= 128 else 0.75, assume: {global_batch_size: 1}}
