extends: every-field.yaml
severities: {duplicate-run: null}

benchmarks:
  letters:
    like: digits
    runs: 3
    target: {at_least: 0.9}
    open_target: null
    closed:
      model_width: {equals: 32}
      opt_epsilon: null
  digits:
    closed:
      opt_warmup_steps: {severity: null}
  pictures: null
  # A limit keeps its place when its value changes, and a new one comes last.
  upper_limit_first: {target: {at_least: 0.3, at_most: 0.7}}
  lower_limit_first: {target: {at_least: null}}
  strict_upper_limit_first: {target: {below: null, at_most: 0.6}}
