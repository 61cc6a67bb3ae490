# The second track: "Speedrun track 2" in the same README.md.
extends: nanogpt-short
inherit_benchmarks: false
title: NanoGPT speedrun, GPT-2 medium

records:
  home: track_2_medium
  forbid:
    compiler settings:  # this track allows coordinate_descent_tuning
      pattern: '(_inductor(?:\.config(?!\.coordinate_descent_tuning\b)| import config)[\w.]*)(?<!#.{0,500})'
      help: set nothing but torch._inductor.config.coordinate_descent_tuning, and by that whole name

benchmarks:
  gpt2_medium:
    title: Language modelling on FineWeb
    target: {key: val_loss, at_most: 2.92}
    on_mean: {p: 0.01}
