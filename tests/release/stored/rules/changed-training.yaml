# Changes to single fields of the bundled targets, schedules and formulas.
extends: training-6.1
benchmarks:
  llama2_70b_lora:
    target: {at_most: 0.95}
    schedule: {first: null, every: 768}
  llama31_8b:
    target: {above: null}
    open_target: null
    schedule: null
    closed:
      opt_learning_rate_decay_steps: {formula: null, equals: 1000}
  flux1:
    target: {at_most: null, above: 0.5}
  gpt_oss_20b:
    target: {above: 3}
  qwen35_397b_grpo:
    target: {at_most: 0.9, range: null}
    schedule: {binding: [every]}
  dlrmv4:
    schedule: {first: 1000, every: null, multiple_of: 500}
