# The third track, which counts steps on any hardware. Sections are of records/track_3_optimization/README.md.
extends: nanogpt-short
inherit_benchmarks: false
title: NanoGPT optimization benchmark

records:
  home: track_3_optimization
  require:
    hardware: null
    driver: null
    pytorch: null
    source: {section: "Rules, 4", help: begin each log with all the code that it takes to repeat the run}
  forbid: null

benchmarks:
  gpt2_small:
    title: Language modelling on FineWeb, with the model and the batch size fixed
    target: {key: val_loss, at_most: 3.28}
    on_mean:
      margin: 0.004  # Rules, 3
      at: first-step  # Rules, 5
      unit: steps
      step_worth: 0.000045  # Pairwise statistical significance
