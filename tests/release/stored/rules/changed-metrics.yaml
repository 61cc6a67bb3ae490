# FID says which way is better, and its lower limit is written first.
extends: training-4.0
benchmarks:
  stable_diffusion: {target: {metrics: {FID: {better: null}, CLIP: {at_least: null}}}}
