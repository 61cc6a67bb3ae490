records:
  home: track_1_short
  results: folders
  resumes: false
  pattern: ^step:(?P<step>\d+)/(?P<total_steps>\d+) val_loss:(?P<val_loss>\S+) .{0,200}?train_time:(?:(?P<ms>[\d.]+)ms|(?P<seconds>[\d.]+)s)
  script: {begins: '^(?:import |from \S+ import |"""|# )', ends: '^={80,}[ \t]*$', ignoring: '#.*|^(?i:seed) = \d+'}
  date: {pattern: '^[A-Z][a-z]{2} (\w{3} +\d+ [\d:]{8} \d{4})', format: '%b %d %H:%M:%S %Y'}
  require:
    hardware: {pattern: 'NVIDIA (?<=^\|? {0,4}\d{1,2} {1,4}NVIDIA )(\w+)', in: output, equals: H100, times: 8, section: World
        record history, help: 'time the entry on eight H100, and keep the output of nvidia-smi in its logs'}
    driver: {pattern: 'Driver Version: (\S+)', in: output, severity: note}
    pytorch: {pattern: '^Running [Pp]y[Tt]orch (\S+)', in: output, severity: note}
    source: {pattern: ^import torch, in: script, severity: warning, help: 'begin each log with the script''s source,
        without which its flags cannot be checked'}
  forbid:
    compiler settings: {pattern: '(_inductor(?:\.config| import config)[\w.]*)(?<!#.{0,500})', since: '2025-02-02',
      section: 'Rules, 3'}
    compiler mode: {pattern: '(max-autotune|reduce-overhead|\boptions=(?:\{|dict\()|TORCHINDUCTOR_MAX_AUTOTUNE)(?<!#.{0,500})',
      since: '2025-02-02', section: 'Rules, 3'}
severities: {copied-runs: warning}
title: NanoGPT speedrun, GPT-2 small
benchmarks:
  gpt2_small:
    title: Language modelling on FineWeb
    target: {key: val_loss, at_most: 3.28}
    on_mean: {p: 0.01}
