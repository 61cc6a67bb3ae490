records:
  home: track_3_optimization
  results: folders
  resumes: false
  pattern: ^step:(?P<step>\d+)/(?P<total_steps>\d+) val_loss:(?P<val_loss>\S+) .{0,200}?train_time:(?:(?P<ms>[\d.]+)ms|(?P<seconds>[\d.]+)s)
  script: {begins: '^(?:import |from \S+ import |"""|# )', ends: '^={80,}[ \t]*$', ignoring: '#.*|^(?i:seed) = \d+'}
  date: {pattern: '^[A-Z][a-z]{2} (\w{3} +\d+ [\d:]{8} \d{4})', format: '%b %d %H:%M:%S %Y'}
  require:
    source: {pattern: ^import torch, in: script, severity: warning, help: begin each log with all the code that
        it takes to repeat the run, section: 'Rules, 4'}
severities: {copied-runs: warning}
title: NanoGPT optimization benchmark
benchmarks:
  gpt2_small:
    title: Language modelling on FineWeb, with the model and the batch size fixed
    target: {key: val_loss, at_most: 3.28}
    on_mean: {margin: 0.004, at: first-step, unit: steps, step_worth: 4.5e-05}
